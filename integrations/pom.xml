<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.catamount</groupId>
    <artifactId>catamount-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>catamount-integrations</artifactId>
  <packaging>pom</packaging>
  <description>A small module for each framework, on top of the client.</description>

  <modules>
    <module>cat-bom</module>

    <!-- Web and data -->
    <module>cat-jdbc</module>
    <module>cat-mybatis</module>
    <module>cat-servlet</module>
    <module>cat-spring-boot-starter</module>
    <module>spring-boot-4-tests</module>

    <!-- RPC, logging and CAT's API -->
    <module>cat-dubbo</module>
    <module>cat-logback</module>
    <module>cat-log4j2</module>
    <module>cat-compat</module>

    <!-- Profiles beside OpenTelemetry's agent -->
    <module>cat-opentelemetry</module>
  </modules>

  <dependencies>
    <dependency>
      <groupId>io.catamount</groupId>
      <artifactId>cat-client</artifactId>
    </dependency>
  </dependencies>
</project>
