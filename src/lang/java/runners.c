/* runners.c: the command lines of Maven's Surefire and of Gradle. */
#include "lang/java/java.h"

/* The class or method to ask for. Before JUnit 5, an annotation or a base may give a class a runner
 * that names the tests itself. */
static decl_id unit_of(const test_plan *plan, const picked_test *each)
{
    const decl *decls = each->file->decls;
    decl_id unit = each->whole;
    if (!unit) {
        for (unit = each->test; decls[unit].parent;)
            unit = decls[unit].parent;
        return unit;
    }
    const decl_detail *class = facts_detail(each->file, decls[unit].parent);
    if (!decl_is_callable(&decls[unit]) || !(class->decorators || class->bases))
        return unit;
    const char *text = runner_read(plan->files, plan->folder, each->path);
    return text && strstr(text, "org.junit.jupiter") ? unit : decls[unit].parent;
}

static const char *class_name(const test_plan *plan, const picked_test *each, decl_id class)
{
    const char *package = facts_metadata(each->file, JAVA_META_PACKAGE, 0);
    return arena_format(plan->files->pool, "%s%s%s", package ? package : "", package ? "." : "",
                        plan_name(plan, each->file, class, "$"));
}

/* Lists each unit once: a method after `mark`, and a class with those nested in it. */
static word_vec list_patterns(const test_plan *plan, const char *mark)
{
    arena *pool = plan->files->pool;
    word_vec patterns = {0};
    if (plan->breadth == PLAN_ALL)
        return patterns;
    vec_each(each, &plan->tests) {
        decl_id unit = unit_of(plan, each);
        const decl *d = &each->file->decls[unit];
        if (each != plan->tests.items && each[-1].file == each->file &&
            unit_of(plan, each - 1) == unit)
            continue;
        if (decl_is_callable(d)) {
            pool_push_format(pool, &patterns, "%s%s%s", class_name(plan, each, d->parent), mark,
                             facts_string(each->file, d->name).ptr);
            continue;
        }
        pool_push(pool, &patterns, class_name(plan, each, unit));
        pool_push_format(pool, &patterns, "%s$*", class_name(plan, each, unit));
    }
    return patterns;
}

/* Whether Surefire finds each test's class when it is given no pattern. */
static bool have_usual_names(const test_plan *plan)
{
    vec_each(each, &plan->tests) {
        const decl *d = &each->file->decls[each->test];
        d = decl_is_callable(d) ? &each->file->decls[d->parent] : d;
        if (d->parent ||
            !word_fits(facts_string(each->file, d->name), "Test* *Test *Tests *TestCase"))
            return false;
    }
    return true;
}

static void write_maven(test_plan *plan)
{
    plan_start(plan, "mvn test");
    strbuf option = {0};
    each_of(pattern, list_patterns(plan, "#"))
        strbuf_printf(&option, "%s%s", option.len ? "," : "-Dtest=", *pattern);
    if (!option.len && have_usual_names(plan))
        return;
    plan_add(plan, option.len ? pool_take(plan->files->pool, &option) : "-Dtest=*");

    /* A build of several modules has some in which none of the tests lies. */
    if (strstr(runner_read(plan->files, plan->folder, SLICE("pom.xml")), "<modules>")) {
        plan_add(plan, "-Dsurefire.failIfNoSpecifiedTests=false");
        plan_add(plan, "-DfailIfNoTests=false");
    }
}

/* A bare `test` runs in the projects below too, and fails where no test matches. A project's path
 * is used only where there are such, since it need not follow the folders. */
static const char *gradle_task(const test_plan *plan)
{
    slice top = plan->folder;
    const char *settings = runner_find(plan->files, &top, "settings.gradle settings.gradle.kts");
    if (top.len == plan->folder.len)
        return ":test";
    char *path = arena_format(
        plan->files->pool,
        "%.*s:", SLICE_ARGS(slice_cut(plan->folder, top.len + (top.len > 0), plan->folder.len)));
    for (char *slash = path; (slash = strchr(slash, '/'));)
        *slash = ':';
    for (const char *at = settings; (at = strstr(at, path)); at++) {
        const char *start = at > settings && at[-1] == ':' ? at - 1 : at;
        if (start > settings && char_is_among(start[-1], "'\""))
            return arena_format(plan->files->pool, ":%stest", path);
    }
    return "test";
}

static void write_gradle(test_plan *plan)
{
    slice top = plan->folder;
    strbuf program = {0};
    if (runner_find(plan->files, &top, "gradlew"))
        for (slice at = plan->folder; at.len > top.len || !program.len; at = path_folder(at))
            strbuf_puts(&program, at.len > top.len ? "../" : "./");
    strbuf_puts(&program, program.len ? "gradlew" : "gradle");
    plan_start(plan, pool_take(plan->files->pool, &program));
    plan_add(plan, gradle_task(plan));
    each_of(pattern, list_patterns(plan, ".")) {
        plan_add(plan, "--tests");
        plan_add(plan, *pattern);
    }
}

/* Whether the build in `above` has a module, whichever profiles are on. */
static bool has_module(const runner_files *files, slice above, slice module)
{
    const char *pom = runner_read(files, above, SLICE("pom.xml"));
    slice name = slice_cut(module, above.len + (above.len > 0), module.len);
    const char *at =
        pom ? strstr(pom, arena_format(files->pool, "<module>%.*s</module>", SLICE_ARGS(name)))
            : NULL;
    return at && (!strstr(at, "</profiles>") || strstr(at, "<profiles>"));
}

/* The NAME of the nearest `src/NAME/java` around a file and within `top`, or an empty slice. */
static slice source_set_of(slice path, slice top, slice *owner)
{
    for (slice at = path_folder(path); at.len > top.len; at = path_folder(at)) {
        slice set = path_folder(at), src = path_folder(set);
        if (src.len > top.len && slice_is(path_name(at), "java") &&
            slice_is(path_name(src), "src")) {
            *owner = path_folder(src);
            return path_name(set);
        }
    }
    return SLICE("");
}

const test_runner *java_runner_of(const runner_files *files, slice path, slice *folder)
{
    static const test_runner maven = {"Maven", write_maven}, gradle = {"Gradle", write_gradle};
    *folder = path_folder(path);
    if (!runner_find(files, folder, "pom.xml build.gradle build.gradle.kts"))
        return NULL;

    /* Other source sets are run by tasks that only the build knows. */
    slice owner = *folder, set = source_set_of(path, *folder, &owner);
    if (set.len && !slice_is(set, "test"))
        return NULL;
    if (!runner_read(files, *folder, SLICE("pom.xml"))) {
        *folder = owner; /* It needs no build file of its own. */
        return &gradle;
    }

    /* A module is built with those that it depends on, from the top. */
    for (slice above = *folder; above.len;) {
        above = path_folder(above);
        if (has_module(files, above, *folder))
            *folder = above;
    }
    return &maven;
}
