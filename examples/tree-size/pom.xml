<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.catamount</groupId>
    <artifactId>catamount-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>tree-size</artifactId>
  <description>An example of a plug-in: a report of how large each request's trees are.</description>

  <dependencies>
    <dependency>
      <groupId>io.catamount</groupId>
      <artifactId>cat-consumer</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
