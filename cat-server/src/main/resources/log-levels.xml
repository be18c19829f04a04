<included>
  <logger name="io.catamount" level="INFO"/>
  <!-- These would repeat many times a second what the server says once. -->
  <logger name="com.zaxxer.hikari" level="OFF"/>
  <logger name="org.mariadb.jdbc" level="OFF"/>
  <logger name="org.apache.kafka" level="ERROR"/>
  <root level="WARN">
    <appender-ref ref="log"/>
  </root>
</included>
