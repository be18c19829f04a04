<business-report-config id="shop">
   <business-item-config id="orders" show-count="true" alarm="true"/>
   <business-item-config id="sales" show-sum="true" alarm="true"/>
   <custom-config id="basket" alarm="true">
      <pattern>${shop,sales,SUM} / ${shop,orders,COUNT}</pattern>
   </custom-config>
</business-report-config>
