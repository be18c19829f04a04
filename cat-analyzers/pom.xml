<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.catamount</groupId>
    <artifactId>catamount-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>cat-analyzers</artifactId>
  <description>The built-in analyzers and their reports.</description>

  <dependencies>
    <dependency>
      <groupId>io.catamount</groupId>
      <artifactId>cat-consumer</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-annotations</artifactId>
    </dependency>
    <dependency>
      <groupId>com.alibaba.csp</groupId>
      <artifactId>sentinel-core</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.mockito</groupId>
      <artifactId>mockito-core</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.catamount</groupId>
      <artifactId>cat-remoting</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.catamount</groupId>
      <artifactId>cat-store</artifactId>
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
          <systemPropertyVariables>
            <!-- Sentinel would otherwise log in the home folder. -->
            <csp.sentinel.log.dir>${project.build.directory}/sentinel</csp.sentinel.log.dir>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
