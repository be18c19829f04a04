<exception-rule-config>
   <exception-limit id="shop:Total" domain="shop" name="Total" warning="1" error="2"/>
   <exception-limit id="shop:Total" domain="shop" name="Total" warning="10" error="20"/>
   <exception-limit id="Default:Total" domain="Default" name="Total" warning="0" error="300"/>
   <exception-limit id="shop:a.Timeout" domain="shop" name="a.Timeout" warning="5" error="0"/>
   <exception-limit id="shop:a.NotFound" domain="shop" name="a.NotFound" warning="5" error="9"/>
   <exception-exclude id="shop:a.NotFound" domain="shop" name="a.NotFound"/>
   <exception-exclude id="Default:a.Closed" domain="Default" name="a.Closed"/>
</exception-rule-config>
