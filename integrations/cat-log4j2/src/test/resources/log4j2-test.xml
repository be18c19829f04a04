<Configuration>
  <Appenders>
    <Catamount name="cat">
      <ThresholdFilter level="INFO"/>
    </Catamount>
    <File name="file" fileName="target/test.log" append="false">
      <PatternLayout pattern="[%X{trace_id}] %m%n"/>
    </File>
  </Appenders>
  <Loggers>
    <Root level="DEBUG">
      <AppenderRef ref="cat"/>
      <AppenderRef ref="file"/>
    </Root>
  </Loggers>
</Configuration>
