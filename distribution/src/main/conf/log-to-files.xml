<!-- Writes the server's log to files that rotate, in place of standard output:
     JAVA_OPTS='-Dlogback.configurationFile=conf/log-to-files.xml -Dlogs=/var/log/catamount' bin/cat-server -->
<configuration>
  <appender name="log" class="ch.qos.logback.core.rolling.RollingFileAppender">
    <file>${logs:-logs}/cat-server.log</file>
    <rollingPolicy class="ch.qos.logback.core.rolling.SizeAndTimeBasedRollingPolicy">
      <fileNamePattern>${logs:-logs}/cat-server.%d.%i.log.gz</fileNamePattern>
      <maxFileSize>50MB</maxFileSize>
      <maxHistory>30</maxHistory>
      <totalSizeCap>500MB</totalSizeCap>
    </rollingPolicy>
    <encoder>
      <charset>UTF-8</charset>
      <pattern>%d{yyyy-MM-dd'T'HH:mm:ss.SSSXXX} %-5level %replace(%msg){'\p{Cntrl}', ' '}%n</pattern>
    </encoder>
  </appender>
  <include resource="log-levels.xml"/>
</configuration>
