<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %level %logger{0} %message%n</pattern>
    </encoder>
  </appender>
  <logger name="com.zaxxer.hikari" level="ERROR"/>
  <root level="WARN">
    <appender-ref ref="console"/>
  </root>
</configuration>
