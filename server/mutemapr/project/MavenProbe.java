package mutemapr;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import javax.inject.Inject;
import javax.inject.Named;
import javax.inject.Provider;
import javax.inject.Singleton;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.execution.MojoExecutionEvent;
import org.apache.maven.execution.MojoExecutionListener;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.PluginParameterExpressionEvaluator;
import org.apache.maven.project.MavenProject;
import org.apache.maven.toolchain.Toolchain;
import org.apache.maven.toolchain.ToolchainManager;
import org.codehaus.plexus.component.configurator.expression.ExpressionEvaluationException;
import org.codehaus.plexus.component.configurator.expression.ExpressionEvaluator;
import org.codehaus.plexus.util.xml.Xpp3Dom;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.resolution.DependencyRequest;
import org.eclipse.aether.resolution.DependencyResolutionException;

/**
 * A Maven extension that writes one line of JSON for each compiler and Surefire step, and skips the tests. Without a
 * file for the answer, it only ends Maven when we end.
 *
 * <p>Unlike a plug-in it needs no download, and it sees each setting as the step itself does: after profiles,
 * parents and earlier plug-ins have had their say.
 */
@Named
@Singleton
public final class MavenProbe implements MojoExecutionListener {
    /** A dependency, and a provider that Surefire may choose for it. */
    private static final String[][] PROVIDERS = {
        {"org.junit.platform:", "surefire-junit-platform"},
        {"org.testng:testng:", "surefire-testng"},
        {"junit:junit:jar:4", "surefire-junit4"},
        {"junit:junit:jar:4", "surefire-junit47"},
        {"junit:junit:jar:3", "surefire-junit3"},
    };

    private static final String FORK_NUMBER = "[$@]\\{surefire\\.(fork|thread)Number}";

    private final Provider<RepositorySystem> repositories;
    private final Provider<ToolchainManager> toolchains;

    @Inject
    public MavenProbe(Provider<RepositorySystem> repositories, Provider<ToolchainManager> toolchains) {
        this.repositories = repositories;
        this.toolchains = toolchains;
        Thread watcher = new Thread(MavenProbe::haltWhenOrphaned);
        watcher.setDaemon(true);
        watcher.start();
    }

    @Override
    public synchronized void beforeMojoExecution(MojoExecutionEvent event) throws MojoExecutionException {
        String plugin = event.getExecution().getArtifactId();
        boolean runsTests = plugin.equals("maven-surefire-plugin");
        String answer = event.getSession().getUserProperties().getProperty("mutemapr.answer");
        if (answer == null || !runsTests && !plugin.equals("maven-compiler-plugin")) {
            return;
        }
        try {
            Map<String, Object> step = describe(event.getSession(), event.getProject(), event.getExecution());
            if (runsTests) {
                Xpp3Dom further = event.getExecution().getConfiguration().getChild("additionalClasspathDependencies");
                List<String> runners = missingRunners(event);
                step.put("runsOnlyPlatform", runsOnlyPlatform(event, runners));
                runners.addAll(coordinates(further, event.getProject(), evaluator(event)));
                step.put("runners", resolve(event.getSession(), event.getProject(), runners));
                step.put("otherRuns", otherRuns(event));
                fetchProviders(event);
                event.getMojo().getClass().getMethod("setSkip", boolean.class).invoke(event.getMojo(), true);
            }
            Files.write(Paths.get(answer), Collections.singleton(json(step)), StandardOpenOption.APPEND);
        } catch (IOException | ReflectiveOperationException | DependencyResolutionException e) {
            throw new MojoExecutionException(e.getMessage(), e);
        }
    }

    @Override
    public void afterMojoExecutionSuccess(MojoExecutionEvent event) {}

    @Override
    public void afterExecutionFailure(MojoExecutionEvent event) {}

    private Map<String, Object> describe(MavenSession session, MavenProject project, MojoExecution execution)
            throws DependencyResolutionException {
        ExpressionEvaluator evaluator = new PluginParameterExpressionEvaluator(session, execution);
        Toolchain toolchain = toolchain(session, execution.getConfiguration().getChild("jdkToolchain"), evaluator);
        Map<String, Object> step = new LinkedHashMap<>();
        step.put("goal", execution.getGoal());
        step.put("id", execution.getExecutionId());
        step.put("mavenHome", System.getProperty("maven.home"));
        step.put("repository", session.getLocalRepository().getBasedir());
        step.put("userSettings", session.getRequest().getUserSettingsFile());
        step.put("userToolchains", session.getRequest().getUserToolchainsFile());
        step.put("module", project.getGroupId() + ":" + project.getArtifactId());
        step.put("folder", project.getBasedir());
        step.put("buildFolder", project.getBuild().getDirectory());
        step.put("output", project.getBuild().getOutputDirectory());
        step.put("testOutput", project.getBuild().getTestOutputDirectory());
        step.put("roots", execution.getGoal().equals("compile")
                ? project.getCompileSourceRoots()
                : project.getTestCompileSourceRoots());
        step.put("inputs", inputs(session, project, execution, evaluator));
        step.put("properties", project.getProperties());
        step.put("userProperties", session.getUserProperties());
        step.put("javaHome", System.getProperty("java.home"));
        step.put("toolchainJava", toolchain == null ? null : toolchain.findTool("java"));
        step.put("artifacts", project.getArtifacts().stream()
                .filter(artifact -> artifact.getArtifactHandler().isAddedToClasspath() && artifact.getFile() != null)
                .map(a -> Arrays.asList(name(a), a.getClassifier(), a.getScope(), a.getFile()))
                .collect(Collectors.toList()));
        step.put("settings", evaluate(execution.getConfiguration(), evaluator));
        Xpp3Dom processors = execution.getConfiguration().getChild("annotationProcessorPaths");
        if (processors != null && processors.getChildCount() > 0) {
            step.put("processorPath", resolve(session, project, coordinates(processors, project, evaluator)));
        }
        return step;
    }

    private static ExpressionEvaluator evaluator(MojoExecutionEvent event) {
        return new PluginParameterExpressionEvaluator(event.getSession(), event.getExecution());
    }

    /** The step's own if it asks for one, or else the build's. */
    private Toolchain toolchain(MavenSession session, Xpp3Dom wanted, ExpressionEvaluator evaluator) {
        Map<String, String> requirements = new LinkedHashMap<>();
        for (Xpp3Dom each : wanted == null ? new Xpp3Dom[0] : wanted.getChildren()) {
            requirements.put(each.getName(), String.valueOf(evaluate(each, evaluator)));
        }
        List<Toolchain> own = requirements.isEmpty()
                ? Collections.emptyList()
                : toolchains.get().getToolchains(session, "jdk", requirements);
        return own.isEmpty() ? toolchains.get().getToolchainFromBuildContext("jdk", session) : own.get(0);
    }

    /** From 2.22 to 3.5 Surefire takes one provider. Where it adds Jupiter's engine, it adds Vintage too. */
    private static boolean runsOnlyPlatform(MojoExecutionEvent event, List<String> runners) {
        String artifacts = event.getProject().getArtifacts().toString();
        return event.getExecution().getVersion().matches("(2\\.22|3\\.[0-5])\\..*")
                && artifacts.contains(":junit-platform-commons:")
                && !artifacts.contains(":junit-platform-runner:")
                && runners.stream().noneMatch(name -> name.contains(":junit-jupiter-engine:"))
                && event.getExecution().getPlugin().getDependencies().stream()
                        .noneMatch(dependency -> dependency.getArtifactId().matches("surefire-(junit[34].*|testng)"));
    }

    /** The module's executions that run tests, as its POM has them. Those after this phase never get here. */
    private static List<Object> otherRuns(MojoExecutionEvent event) {
        ExpressionEvaluator evaluator = evaluator(event);
        List<Object> runs = new ArrayList<>();
        for (Plugin plugin : event.getProject().getBuildPlugins()) {
            for (PluginExecution execution : plugin.getExecutions()) {
                List<String> goals = execution.getGoals();
                if ((goals.contains("test") || goals.contains("integration-test"))
                        && !"none".equals(execution.getPhase())) {
                    Object configuration =
                            execution.getConfiguration() == null ? plugin.getConfiguration() : execution.getConfiguration();
                    Map<String, Object> run = new LinkedHashMap<>();
                    run.put("plugin", plugin.getArtifactId());
                    run.put("id", execution.getId());
                    run.put("settings", configuration == null ? null : evaluate((Xpp3Dom) configuration, evaluator));
                    runs.add(run);
                }
            }
        }
        return runs;
    }

    /** Surefire downloads these only once it runs tests, and we let it do that offline. */
    private void fetchProviders(MojoExecutionEvent event) {
        String artifacts = event.getProject().getArtifacts().toString();
        for (String[] provider : PROVIDERS) {
            if (artifacts.contains(provider[0])) {
                String name = "org.apache.maven.surefire:" + provider[1] + ":" + event.getExecution().getVersion();
                try {
                    resolve(event.getSession(), event.getProject(), Collections.singletonList(name));
                } catch (DependencyResolutionException notInThisVersion) {
                    continue;
                }
            }
        }
    }

    private static List<Object> inputs(
            MavenSession session, MavenProject project, MojoExecution execution, ExpressionEvaluator evaluator) {
        List<Object> inputs = new ArrayList<>();
        Xpp3Dom properties = execution.getConfiguration().getChild("systemPropertiesFile");
        inputs.add(properties == null ? null : valueOf(properties, evaluator));
        inputs.add(session.getRequest().getPom());
        for (MavenProject pom = project; pom != null && pom.getFile() != null; pom = pom.getParent()) {
            inputs.add(pom.getFile());
        }
        project.getResources().forEach(resource -> inputs.add(resource.getDirectory()));
        project.getTestResources().forEach(resource -> inputs.add(resource.getDirectory()));
        return inputs;
    }

    /** A setting is text, or a list of pairs of a name and a setting. */
    private static Object evaluate(Xpp3Dom setting, ExpressionEvaluator evaluator) {
        if (setting.getChildCount() > 0) {
            return Arrays.stream(setting.getChildren())
                    .map(child -> Arrays.asList(child.getName(), evaluate(child, evaluator)))
                    .collect(Collectors.toList());
        }
        Object value = valueOf(setting, evaluator);
        if (value instanceof Collection) {
            return ((Collection<?>) value).stream()
                    .map(item -> Arrays.asList("item", String.valueOf(item)))
                    .collect(Collectors.toList());
        }
        if (value != null && setting.getName().matches("systemPropertiesFile|configurationParameters")) {
            return properties(setting.getName(), value.toString(), evaluator);
        }
        return value instanceof Comparable ? value : null; // text, numbers and files, not Maven's own objects
    }

    private static Object valueOf(Xpp3Dom setting, ExpressionEvaluator evaluator) {
        try {
            Object value = evaluator.evaluate(setting.getValue());
            if (value == null) {
                value = evaluator.evaluate(setting.getAttribute("default-value"));
            }
            return value instanceof String ? ((String) value).replaceAll(FORK_NUMBER, "1") : value;
        } catch (ExpressionEvaluationException e) {
            return null; // the step itself was configured without it
        }
    }

    /** Those in the file that the value names, or in the value itself. */
    private static Object properties(String setting, String value, ExpressionEvaluator evaluator) {
        Properties properties = new Properties();
        try (Reader reader = setting.endsWith("File")
                ? Files.newBufferedReader(evaluator.alignToBaseDirectory(new File(value)).toPath(), ISO_8859_1)
                : new StringReader(value)) {
            properties.load(reader);
        } catch (IOException e) {
            return null; // Surefire only warns
        }
        return properties.entrySet().stream()
                .map(entry -> Arrays.asList(entry.getKey(), entry.getValue()))
                .collect(Collectors.toList());
    }

    private static List<String> coordinates(Xpp3Dom paths, MavenProject project, ExpressionEvaluator evaluator) {
        List<String> names = new ArrayList<>();
        for (Xpp3Dom path : paths == null ? new Xpp3Dom[0] : paths.getChildren()) {
            Map<String, Object> parts = new LinkedHashMap<>();
            Arrays.stream(path.getChildren()).forEach(part -> parts.put(part.getName(), evaluate(part, evaluator)));
            String name = parts.get("groupId") + ":" + parts.get("artifactId");
            Object version = parts.get("version");
            if (version == null) {
                version = project.getManagedVersionMap().get(name + ":jar").getVersion();
            }
            Object classifier = parts.get("classifier");
            names.add(name + (classifier == null ? "" : ":jar:" + classifier) + ":" + version);
        }
        return names;
    }

    /** What Surefire would add to the class path to run tests on the JUnit Platform. */
    private static List<String> missingRunners(MojoExecutionEvent event) {
        Map<String, String> versions = new LinkedHashMap<>();
        event.getProject().getArtifacts().forEach(artifact -> versions.put(name(artifact), artifact.getBaseVersion()));
        List<String> missing = new ArrayList<>();
        String platform = versions.get("org.junit.platform:junit-platform-commons");
        platform = versions.getOrDefault("org.junit.platform:junit-platform-engine", platform);
        if (platform != null && !versions.containsKey("org.junit.platform:junit-platform-launcher")) {
            missing.add("org.junit.platform:junit-platform-launcher:" + platform);
        }
        String jupiter = versions.get("org.junit.jupiter:junit-jupiter-api");
        if (jupiter != null && !versions.containsKey("org.junit.jupiter:junit-jupiter-engine")) {
            missing.add("org.junit.jupiter:junit-jupiter-engine:" + jupiter);
        }
        event.getExecution().getPlugin().getDependencies().stream()
                .filter(dependency -> dependency.getArtifactId().endsWith("-engine"))
                .filter(engine -> !versions.containsKey(engine.getGroupId() + ":" + engine.getArtifactId()))
                .forEach(engine -> missing.add(engine.getGroupId() + ":" + engine.getArtifactId() + ":" + engine.getVersion()));
        return missing;
    }

    private List<Object> resolve(MavenSession session, MavenProject project, List<String> coordinates)
            throws DependencyResolutionException {
        CollectRequest request = new CollectRequest().setRepositories(project.getRemoteProjectRepositories());
        coordinates.forEach(name -> request.addDependency(new Dependency(new DefaultArtifact(name), "runtime")));
        return repositories.get()
                .resolveDependencies(session.getRepositorySession(), new DependencyRequest(request, null))
                .getArtifactResults().stream()
                .map(result -> result.getArtifact().getFile())
                .collect(Collectors.toList());
    }

    private static String name(Artifact artifact) {
        return artifact.getGroupId() + ":" + artifact.getArtifactId();
    }

    private static String json(Object value) {
        if (value == null) {
            return "null";
        }
        if (value instanceof Map) {
            return ((Map<?, ?>) value).entrySet().stream()
                    .map(entry -> json(entry.getKey()) + ":" + json(entry.getValue()))
                    .collect(Collectors.joining(",", "{", "}"));
        }
        if (value instanceof List) {
            return ((List<?>) value).stream().map(MavenProbe::json).collect(Collectors.joining(",", "[", "]"));
        }
        return value.toString().chars()
                .mapToObj(c -> c < ' ' || c > '~' || c == '"' || c == '\\'
                        ? String.format("\\u%04x", c)
                        : String.valueOf((char) c))
                .collect(Collectors.joining("", "\"", "\""));
    }

    /** Standard input closes when the process that started Maven dies, however it dies. */
    private static void haltWhenOrphaned() {
        try {
            System.in.read();
        } catch (IOException e) {
            return;
        }
        Runtime.getRuntime().halt(1);
    }
}
