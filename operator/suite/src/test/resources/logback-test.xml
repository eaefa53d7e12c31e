<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %level %logger{0} %message%n</pattern>
    </encoder>
  </appender>
  <logger name="com.zaxxer.hikari" level="ERROR"/>
  <!-- It logs every answer that is an error, such as that a table is not there yet. -->
  <logger name="org.apache.iceberg.rest.RESTCatalogServlet" level="OFF"/>
  <root level="WARN">
    <appender-ref ref="console"/>
  </root>
</configuration>
