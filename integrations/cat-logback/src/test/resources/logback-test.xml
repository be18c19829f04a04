<configuration>
  <appender name="cat" class="io.catamount.logback.CatAppender"/>
  <appender name="ids" class="io.catamount.logback.LogbackTest$Ids"/>
  <root level="INFO">
    <appender-ref ref="cat"/>
    <appender-ref ref="ids"/>
  </root>
</configuration>
