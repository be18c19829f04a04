<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <charset>UTF-8</charset>
      <!-- Messages quote what clients send, so control characters are blanked. -->
      <pattern>%d{yyyy-MM-dd'T'HH:mm:ss.SSSXXX} %-5level %replace(%msg){'\p{Cntrl}', ' '}%n</pattern>
    </encoder>
  </appender>
  <logger name="io.catamount" level="INFO"/>
  <!-- These would repeat many times a second what the server says once. -->
  <logger name="com.zaxxer.hikari" level="OFF"/>
  <logger name="org.mariadb.jdbc" level="OFF"/>
  <logger name="org.apache.kafka" level="ERROR"/>
  <root level="WARN">
    <appender-ref ref="console"/>
  </root>
</configuration>
