<url-pattern>
   <pattern-item group="shop" name="user" pattern="https://shop.example/user/{login}/file/{md5:32}"/>
   <pattern-item group="shop" name="home" pattern="https://shop.example/home"/>
</url-pattern>
