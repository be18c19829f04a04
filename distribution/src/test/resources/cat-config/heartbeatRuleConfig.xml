<monitor-rules>
   <rule id="内存">
      <metric-item productText="^shop|pay" metricItemText="System:FreePhysicalMemory"/>
      <metric-item metricItemText="GC:PS MarkSweepCount"/>
      <metric-item productText="a(b|c)" metricItemText="System:LoadAverage"/>
      <config starttime="00:00" endtime="24:00">
         <condition minute="3" alertType="error">
            <sub-condition type="MinVal" text="100"/>
         </condition>
      </config>
   </rule>
</monitor-rules>
