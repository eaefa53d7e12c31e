package dev.schemahold.api.manifest;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.core.hold.Change;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A reader can reach every page of the manual, and no link leads nowhere. */
class ManualTest {
    private static final Path ROOT = Path.of("../..").toAbsolutePath().normalize();
    private static final Path INDEX = ROOT.resolve("docs/README.md");
    private static final Pattern CODE = Pattern.compile("(?ms)^ *```.*?^ *```");
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)$");
    private static final Pattern PAGE_NAME = Pattern.compile("docs/[\\w/-]+\\.md");

    /** The anchor is empty in a link to a whole file. */
    private record Link(Path target, String anchor) {}

    private static List<Path> files(String directory) throws IOException {
        try (Stream<Path> all = Files.walk(ROOT.resolve(directory))) {
            return all.filter(Files::isRegularFile).toList();
        }
    }

    private static String prose(Path page) throws IOException {
        return CODE.matcher(Files.readString(page)).replaceAll("");
    }

    private static List<Link> links(Path page) throws IOException {
        return LINK.matcher(prose(page))
                .results()
                .map(link -> new Link(
                        link.group(1).isEmpty()
                                ? page
                                : page.resolveSibling(link.group(1)).normalize(),
                        link.group(2) == null ? "" : link.group(2)))
                .toList();
    }

    /** As GitHub derives them from the headings. */
    private static Set<String> anchors(Path page) throws IOException {
        return HEADING.matcher(prose(page))
                .results()
                .map(heading -> heading.group(1)
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .collect(toSet());
    }

    @Test
    void everyLinkLeadsToAFileAndAHeadingThatExist() throws IOException {
        List<Path> pages = new ArrayList<>(files("docs"));
        Stream.of("README.md", "CHANGELOG.md", "CONTRIBUTING.md")
                .map(ROOT::resolve)
                .forEach(pages::add);
        List<String> broken = new ArrayList<>();
        for (Path page : pages) {
            for (Link link : links(page)) {
                if (!Files.exists(link.target())
                        || !(link.anchor().isEmpty() || anchors(link.target()).contains(link.anchor()))) {
                    broken.add(ROOT.relativize(page) + " -> " + ROOT.relativize(link.target()) + "#" + link.anchor());
                }
            }
        }
        assertThat(broken).isEmpty();
    }

    @Test
    void theIndexListsEveryPage() throws IOException {
        assertThat(links(INDEX).stream().map(Link::target))
                .containsAll(files("docs").stream()
                        .filter(page -> !page.equals(INDEX))
                        .toList());
    }

    @Test
    void everyPageThatAnExampleTheChartOrTheMakefileNamesExists() throws IOException {
        List<String> named = new ArrayList<>();
        for (String place : List.of("examples", "charts", "Makefile")) {
            for (Path file : files(place)) {
                PAGE_NAME.matcher(Files.readString(file)).results().forEach(name -> named.add(name.group()));
            }
        }
        assertThat(named)
                .isNotEmpty()
                .allSatisfy(name -> assertThat(ROOT.resolve(name)).exists());
    }

    @Test
    void theReferenceExplainsEveryKindOfChange() throws IOException {
        String reference = Files.readString(ROOT.resolve("docs/reference/holds.md"));

        assertThat(Change.Kind.values())
                .allSatisfy(kind -> assertThat(reference).contains("`" + kind.label() + "`"));
    }
}
