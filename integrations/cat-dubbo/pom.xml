<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.catamount</groupId>
    <artifactId>catamount-integrations</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>cat-dubbo</artifactId>
  <description>Filters that record the calls of Dubbo 3's consumers and providers.</description>

  <properties>
    <maven.compiler.release>8</maven.compiler.release>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.dubbo</groupId>
      <artifactId>dubbo</artifactId>
      <version>3.3.7</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.catamount</groupId>
      <artifactId>cat-server</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.catamount</groupId>
      <artifactId>cat-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- Dubbo keeps files in the home folder, and skips an extension with a missing library only if verifying it fails. -->
          <argLine>${test.jvm.options} -XX:+BytecodeVerificationRemote "-Duser.home=${project.build.directory}"</argLine>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
