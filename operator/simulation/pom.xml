<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.schemahold</groupId>
    <artifactId>schemahold</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>schemahold-simulation</artifactId>
  <description>A connector for databases in memory, and the seeded simulation of the engine that runs on it.</description>

  <dependencies>
    <dependency>
      <groupId>dev.schemahold</groupId>
      <artifactId>schemahold-spi</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.schemahold</groupId>
      <artifactId>schemahold-sql</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.schemahold</groupId>
      <artifactId>schemahold-engine</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
