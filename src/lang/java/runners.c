/* runners.c: the command lines of Maven's Surefire and of Gradle. */
#include "lang/java/java.h"

/* The declaration to ask for. An annotated class may have a runner that names its tests itself. */
static decl_id unit_of(const picked_test *each)
{
    const decl *d = &each->file->decls[each->whole];
    return decl_is_callable(d) && facts_detail(each->file, d->parent)->decorators &&
                   !each->file->decls[d->parent].parent
               ? d->parent
               : each->whole;
}

static const char *class_name(const test_plan *plan, const picked_test *each, decl_id class)
{
    const char *package = facts_metadata(each->file, JAVA_META_PACKAGE, 0);
    slice own = class ? slice_of(plan_name(plan, each->file, class, "$"))
                      : path_without_extension(path_name(each->path));
    return arena_format(plan->files->pool, "%s%s%.*s", package ? package : "", package ? "." : "",
                        SLICE_ARGS(own));
}

/* Lists each unit once: a method after `mark`, and a class with those nested in it. */
static word_vec list_patterns(const test_plan *plan, const char *mark)
{
    arena *pool = plan->files->pool;
    word_vec patterns = {0};
    vec_each(each, &plan->tests) {
        decl_id unit = unit_of(each);
        const decl *d = &each->file->decls[unit];
        if (each != plan->tests.items && each[-1].file == each->file && unit_of(each - 1) == unit)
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

static void write_maven(test_plan *plan)
{
    plan_start(plan, "mvn test");
    strbuf option = {0};
    each_of(pattern, list_patterns(plan, "#"))
        strbuf_printf(&option, "%s%s", option.len ? "," : "-Dtest=", *pattern);
    if (!option.len)
        return;
    plan_add(plan, pool_take(plan->files->pool, &option));

    /* A build of several modules has some in which none of the tests lies. */
    if (strstr(runner_read(plan->files, plan->folder, SLICE("pom.xml")), "<modules>")) {
        plan_add(plan, "-Dsurefire.failIfNoSpecifiedTests=false");
        plan_add(plan, "-DfailIfNoTests=false");
    }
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
    plan_add(plan, plan->folder.len ? "test" : ":test");
    each_of(pattern, list_patterns(plan, ".")) {
        plan_add(plan, "--tests");
        plan_add(plan, *pattern);
    }
}

const test_runner *java_runner_of(const runner_files *files, slice path, slice *folder)
{
    static const test_runner maven = {"Maven", write_maven}, gradle = {"Gradle", write_gradle};
    *folder = path_folder(path);
    if (!runner_find(files, folder, "pom.xml build.gradle build.gradle.kts"))
        return NULL;
    if (!runner_read(files, *folder, SLICE("pom.xml")))
        return &gradle;

    /* A module is built with those that it depends on, from the top. */
    for (slice above = *folder; above.len;) {
        above = path_folder(above);
        const char *text = runner_read(files, above, SLICE("pom.xml"));
        if (text && strstr(text, "<modules>"))
            *folder = above;
    }
    return &maven;
}
