<monitor-rules>
   <rule id="orders:COUNT" type="COUNT">
      <config starttime="00:00" endtime="24:00">
         <condition minute="3" alertType="error">
            <sub-condition type="DescPer" text="30"/>
         </condition>
      </config>
   </rule>
</monitor-rules>
