<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>example.warehouse</groupId>
    <artifactId>parent</artifactId>
    <version>1.0-SNAPSHOT</version>
  </parent>
  <artifactId>orders</artifactId>

  <properties>
    <late>-Dorders.late=resolved</late>
  </properties>

  <dependencies>
    <dependency>
      <groupId>example.warehouse</groupId>
      <artifactId>stock</artifactId>
      <version>${project.version}</version>
      <scope>compile</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-params</artifactId>
      <version>5.14.5</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.mockito</groupId>
      <artifactId>mockito-core</artifactId>
      <version>5.20.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <argLine>@{late} "-Dorders.greeting=good day" --add-opens java.base/java.lang=example.orders</argLine>
          <systemPropertyVariables>
            <orders.region>north, south</orders.region>
          </systemPropertyVariables>
          <environmentVariables>
            <ORDERS_MODE>test</ORDERS_MODE>
          </environmentVariables>
          <workingDirectory>${project.basedir}/data</workingDirectory>
          <excludedGroups>slow</excludedGroups>
          <excludes>
            <exclude>**/Manual*.java</exclude>
          </excludes>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
