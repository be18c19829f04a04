<server-config>
   <server id="default">
      <properties>
         <property name="password" value="hunter2"/>
      </properties>
      <consumer>
         <long-config default-url-threshold="1000" default-sql-threshold="250">
            <domain name="shop" url-threshold="500" service-threshold="20"/>
         </long-config>
      </consumer>
   </server>
</server-config>
