<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %level %logger{0} %message%n</pattern>
    </encoder>
  </appender>
  <logger name="dev.schemahold" level="ERROR">
    <appender-ref ref="console"/>
  </logger>
  <!-- The drivers would log each statement of the tests' own set-up. -->
  <root level="OFF"/>
</configuration>
