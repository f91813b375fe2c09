<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.springframework.boot</groupId>
    <artifactId>spring-boot-starter-parent</artifactId>
    <version>3.5.16</version>
    <relativePath/>
  </parent>
  <groupId>example.clinic</groupId>
  <artifactId>clinic</artifactId>
  <version>1.0</version>
  <packaging>pom</packaging>

  <modules>
    <module>billing</module>
  </modules>

  <profiles>
    <profile>
      <id>with-web</id>
      <modules>
        <module>web</module>
      </modules>
    </profile>
  </profiles>
</project>
