plugins {
    java
}

dependencies {
    implementation(project(":fines"))
    testImplementation("org.junit.jupiter:junit-jupiter:6.0.3")
    testRuntimeOnly("org.junit.platform:junit-platform-launcher")
}

tasks.withType<JavaCompile> {
    options.release = 17
    options.encoding = "UTF-8"
}

tasks.test {
    useJUnitPlatform()
    systemProperty("loans.branch", "east side")
    environment("LOANS_MODE", "test")
    filter.excludeTestsMatching("LoanTest.excluded*")
}
