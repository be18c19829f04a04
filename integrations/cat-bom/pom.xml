<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, whose versions of Netty, Jackson and the rest would be forced on whoever imports it. -->
  <groupId>io.catamount</groupId>
  <artifactId>cat-bom</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>

  <description>One version for all of Catamount's modules.</description>
  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.catamount</groupId>
        <artifactId>cat-client</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.catamount</groupId>
        <artifactId>cat-compat</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.catamount</groupId>
        <artifactId>cat-dubbo</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.catamount</groupId>
        <artifactId>cat-jdbc</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.catamount</groupId>
        <artifactId>cat-log4j2</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.catamount</groupId>
        <artifactId>cat-logback</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.catamount</groupId>
        <artifactId>cat-mybatis</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.catamount</groupId>
        <artifactId>cat-servlet</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.catamount</groupId>
        <artifactId>cat-spring-boot-starter</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.catamount</groupId>
        <artifactId>cat-common</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.catamount</groupId>
        <artifactId>cat-remoting</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.catamount</groupId>
        <artifactId>cat-consumer</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.catamount</groupId>
        <artifactId>cat-analyzers</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.catamount</groupId>
        <artifactId>cat-server</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <!-- So that spotless:apply at the root can pass through this module. -->
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
