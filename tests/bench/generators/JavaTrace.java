// Write which Java methods ran during which test file, for a corpus in Maven's layout (JDK 17).
//
// Usage: java JavaTrace.java CORPUS NAME.tests.tsv CLASSPATH [JAVAC_FLAG...]
//
// CLASSPATH has the corpus's dependencies, JUnit's console launcher and the engine that the tests
// need. A copy of the corpus gets a probe at the start of each written method and constructor, and
// each test class runs in a JVM of its own. Java initialises a class at its first use, so what a
// static initialiser calls counts as run.

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.SourcePositions;
import com.sun.source.util.TreeScanner;
import com.sun.source.util.Trees;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.ToolProvider;

public class JavaTrace {
    private static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();
    private static final String TEST_FILE = "(Test\\w*|\\w*Tests?|\\w*TestCase)\\.java";
    private static final int TIMEOUT_SECONDS = 300;
    private static final String RECORDER = """
        package javatrace;

        import java.io.*;
        import java.util.Set;
        import java.util.concurrent.ConcurrentHashMap;

        public class Ran {
            private static final String LOG = System.getProperty("javatrace.log");
            private static final Set<String> SEEN = ConcurrentHashMap.newKeySet();

            public static void at(String place) {
                if (SEEN.contains(place) || !SEEN.add(place)) return;
                try (Writer log = new FileWriter(LOG, true)) {
                    log.write(place + "\\n");
                } catch (IOException error) {
                    throw new UncheckedIOException(error);
                }
            }
        }
        """;

    public static void main(String[] args) throws Exception {
        if (args.length < 3) {
            System.err.println(
                "usage: java JavaTrace.java CORPUS NAME.tests.tsv CLASSPATH [JAVAC_FLAG...]");
            System.exit(2);
        }
        Path corpus = Path.of(args[0]).toRealPath();
        Path root = Files.createTempDirectory("java-trace");
        Path main = root.resolve("src/main/java"), tests = root.resolve("src/test/java");
        Path log = root.resolve("ran.log"), classes = root.resolve("classes");
        for (Path file : filesIn(corpus.resolve("src"), ".*")) {
            Path copy = root.resolve(corpus.relativize(file));
            Files.createDirectories(copy.getParent());
            Files.copy(file, copy);
        }
        for (Path file : filesIn(main, "\\w+\\.java")) addProbes(file, root.relativize(file));
        Files.createDirectory(main.resolve("javatrace"));
        Files.writeString(main.resolve("javatrace/Ran.java"), RECORDER);

        List<String> javac = new ArrayList<>(List.of(args).subList(3, args.length));
        javac.addAll(List.of("-nowarn", "-cp", args[2], "-d", classes.toString()));
        for (Path folder : List.of(main, tests)) {
            for (Path file : filesIn(folder, "\\w+\\.java")) javac.add(file.toString());
        }
        if (JAVAC.run(null, null, null, javac.toArray(String[]::new)) != 0) System.exit(1);

        String classpath = String.join(File.pathSeparator,
            "classes", "src/test/resources", "src/main/resources", args[2]);
        Map<String, TreeSet<String>> ranIn = new TreeMap<>();
        for (Path file : filesIn(tests, TEST_FILE)) {
            String test = root.relativize(file).toString();
            String name = tests.relativize(file).toString().replace(".java", "").replace('/', '.');
            Files.writeString(log, "");
            run(root, name, "java", "-ea", "-Dfile.encoding=UTF-8", "-Djavatrace.log=" + log,
                "-cp", classpath, "org.junit.platform.console.ConsoleLauncher", "-c", name);
            for (String place : Files.readAllLines(log)) {
                ranIn.computeIfAbsent(place, key -> new TreeSet<>()).add(test);
            }
        }
        Files.write(Path.of(args[1]), ranIn.entrySet().stream()
            .map(row -> row.getKey() + "\t" + String.join("\t", row.getValue())).toList());
        try (Stream<Path> all = Files.walk(root)) {
            all.sorted(Comparator.reverseOrder()).forEach(path -> path.toFile().delete());
        }
    }

    private static List<Path> filesIn(Path folder, String namePattern) throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(Files::isRegularFile)
                .filter(file -> file.getFileName().toString().matches(namePattern))
                .sorted().toList();
        }
    }

    /** Reads and writes Latin-1, which keeps the bytes of any encoding. */
    private static void addProbes(Path file, Path relative) throws IOException {
        String text = Files.readString(file, StandardCharsets.ISO_8859_1);
        Map<Integer, String> probes = new TreeMap<>(Comparator.reverseOrder());
        try (var files = JAVAC.getStandardFileManager(null, null, StandardCharsets.ISO_8859_1)) {
            var task = (JavacTask) JAVAC.getTask(
                null, files, diagnostic -> {}, null, null, files.getJavaFileObjects(file));
            CompilationUnitTree unit = task.parse().iterator().next();
            SourcePositions positions = Trees.instance(task).getSourcePositions();
            new TreeScanner<Void, Void>() {
                @Override
                public Void visitMethod(MethodTree method, Void unused) {
                    if (method.getBody() != null) {
                        long line = unit.getLineMap().getLineNumber(nameOffset(method));
                        String probe = "javatrace.Ran.at(\"%s:%d\");".formatted(relative, line);
                        probes.put(probeOffset(method), probe);
                    }
                    return super.visitMethod(method, unused);
                }

                /** Not in the tree: it is the first word before ( or { after the modifiers. */
                private int nameOffset(MethodTree method) {
                    long from = Math.max(positions.getStartPosition(unit, method),
                        positions.getEndPosition(unit, method.getModifiers()));
                    Matcher name = Pattern.compile("[\\w$]+\\s*[({]").matcher(text);
                    return name.find((int) from) ? name.start() : (int) from;
                }

                /** Nothing may come before a constructor's this(...) or super(...). */
                private int probeOffset(MethodTree method) {
                    List<? extends StatementTree> statements = method.getBody().getStatements();
                    if (!statements.isEmpty()
                        && statements.get(0).toString().matches("(?s)(this|super)\\(.*")) {
                        return (int) positions.getEndPosition(unit, statements.get(0));
                    }
                    return (int) positions.getStartPosition(unit, method.getBody()) + 1;
                }
            }.scan(unit, null);
        }
        StringBuilder probed = new StringBuilder(text);
        probes.forEach(probed::insert);
        Files.writeString(file, probed, StandardCharsets.ISO_8859_1);
    }

    private static void run(Path root, String name, String... command) throws Exception {
        Path output = root.resolve("output.log");
        Process process = new ProcessBuilder(command).directory(root.toFile())
            .redirectErrorStream(true).redirectOutput(output.toFile()).start();
        process.waitFor(TIMEOUT_SECONDS, TimeUnit.SECONDS);
        if (process.destroyForcibly().waitFor() != 0) {
            System.err.println(name + ": failed\n" + new String(Files.readAllBytes(output)));
        }
    }
}
