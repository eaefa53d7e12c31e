<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <appender name="errors" class="dev.schemahold.simulation.Logged"/>
  <root level="ERROR">
    <appender-ref ref="errors"/>
  </root>
</configuration>
