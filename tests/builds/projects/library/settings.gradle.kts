rootProject.name = "library"
include("fines", "loans")

dependencyResolutionManagement {
    repositories {
        mavenCentral()
    }
}
