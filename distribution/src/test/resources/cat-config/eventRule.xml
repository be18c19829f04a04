<monitor-rules>
   <rule id="shop;Login;All;count">
      <config starttime="00:00" endtime="24:00">
         <condition minute="3" alertType="error">
            <sub-condition type="FluDescPer" text="40"/>
         </condition>
      </config>
   </rule>
</monitor-rules>
