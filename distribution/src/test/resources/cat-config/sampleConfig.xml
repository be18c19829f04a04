<sample-config>
   <domain id="shop" sample="0.25"/>
   <domain id="search" sample="0.5"/>
   <domain id="batch" sample="0"/>
</sample-config>
