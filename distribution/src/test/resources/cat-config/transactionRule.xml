<?xml version="1.0" encoding="utf-8"?>
<monitor-rules>
   <rule id="shop;URL;/order/17;failRatio" owner="payments">
      <config starttime="09:00" endtime="18:00">
         <condition minute="2" alertType="warning">
            <sub-condition type="MaxVal" text="0.05"/>
            <sub-condition type="SumMaxVal" text="0.3"/>
         </condition>
         <condition>
            <sub-condition type="MaxVal" text="5"/>
         </condition>
         <condition minute="1">
            <sub-condition type="AscPer" text="50"/>
         </condition>
      </config>
      <escalation after="5"/>
   </rule>
   <rule id="shop;SQL;select *;avg" available="false">
      <config starttime="00:00" endtime="24:00">
         <condition>
            <sub-condition type="MinVal" text="1"/>
         </condition>
      </config>
   </rule>
   <rule id="shop;URL;All;count">
      <config starttime="00:00" endtime="24:00">
         <condition minute="1">
            <sub-condition type="UserDefine" text="12"/>
         </condition>
      </config>
      <config starttime="22:00" endtime="06:00">
         <condition minute="1">
            <sub-condition type="MaxVal" text="1"/>
         </condition>
      </config>
   </rule>
</monitor-rules>
