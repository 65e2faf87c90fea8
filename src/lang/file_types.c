#include "lang/file_types.h"

#include <ctype.h>
#include <uv.h>

#include "base/credentials.h"
#include "base/hash.h"
#include "base/map.h"
#include "base/path.h"
#include "lang/project.h"

enum {
    MAX_NAME_BYTES = 255
};

/* Extensions and whole file names, in lower case. */
static const char *const listed[] = {
    [FILE_TYPE_CODE] =
        ".adb .ads .aj .apex .asm .ascx .aspx .astro .bash .cbl .cfc .cfm .cjsx .clj .cljc .cljs "
        ".cob .coffee .cr .cs .cshtml .cu .cuh .dart .eex .el .elm .erb .erl .ex .exs .f .f03 .f90 "
        ".f95 .fs .fsx .gd .gjs .gleam .groovy .gts .heex .hrl .hs .hx .ino .ipynb .jl .jsp .kt "
        ".kts .l .lisp .lua .m .marko .ml .mli .mm .mojo .nim .pas .php .phtml .pl .pm .ps1 .psm1 "
        ".purs .pxd .pxi .pyx .qml .r .rake .razor .rb .res .riot .rkt .rmd .s .sc .scala .scm .sh "
        ".sol .sv .svelte .swift .tcl .templ .vala .vb .vhd .vhdl .vue .y .yy .zig .zsh",
    [FILE_TYPE_MARKUP] =
        ".def .ejs .ftl .ftlh .fxml .gohtml .gotmpl .haml .handlebars .hbs .htm .html .inc .j2 "
        ".jade .jinja .jinja2 .liquid .mako .mdx .mustache .njk .pug .slim .tera .tmpl .tpl .twig "
        ".vm .xaml .xhtml",
    [FILE_TYPE_OTHER] = "cmakelists.txt entry_points.txt",
    [FILE_TYPE_INERT] =
        ".1 .3 .5 .7 .7z .8 .a .adoc .arb .asc .avif .bin .bmp .bz2 .cer .class .crt .css .csv .db "
        ".der .diff .dll .docx .dylib .eot .exe .flac .geojson .gif .golden .gpg .gz .har .icns "
        ".ico .jar .jpeg .jpg .jsonl .less .lock .lockb .log .map .markdown .md .mo .mov .mp3 .mp4 "
        ".ndjson .npy .npz .o .ogg .onnx .otf .parquet .patch .pdf .pkl .png .po .pot .psd .pyc "
        ".rst .sass .scss .snap .so .sqlite .sqlite3 .styl .sum .svg .tar .tex .tgz .tif .tiff "
        ".tsv .ttf .txt .wasm .wav .webm .webp .whl .woff .woff2 .xlf .xliff .xlsx .xz .zip .zst "
        ".dockerignore .gitattributes .gitmodules .mailmap .npmignore authors changelog changes "
        "codeowners contributors copying credits history licence license maintainers news notice "
        "npm-shrinkwrap.json package-lock.json pnpm-lock.yaml readme thanks todo",
};

static map types; /* Each of `listed` to 1 more than its type. */

static void index_types(void)
{
    for (size_t type = 0; type < COUNT_OF(listed); type++)
        for (slice rest = slice_of(listed[type]), word; slice_next(&rest, ' ', &word);)
            map_put(&types, hash_text(word), type + 1);
}

static file_type listed_type(slice name)
{
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, index_types);
    uint64_t found = map_get(&types, hash_text(name));
    if (!found)
        found = map_get(&types, hash_text(path_extension(name)));
    return found ? (file_type)(found - 1) : FILE_TYPE_OTHER;
}

file_type file_type_of(slice path)
{
    char lowered[MAX_NAME_BYTES];
    slice written = path_name(path), name = {lowered, MIN(written.len, sizeof lowered)};
    for (size_t i = 0; i < name.len; i++)
        lowered[i] = tolower((unsigned char)written.ptr[i]);

    file_type type = listed_type(name);
    slice extension = path_extension(name);
    if (type != FILE_TYPE_CODE && path_holds_credentials(path))
        return FILE_TYPE_CREDENTIALS;
    if (type == FILE_TYPE_INERT && slice_among(extension, ".txt .md .svg") &&
        path_is_under(path, "templates views layouts"))
        return FILE_TYPE_MARKUP;
    if (type != FILE_TYPE_OTHER)
        return type;
    bool is_translation = slice_among(extension, ".json .properties .toml .yaml .yml") &&
                          path_is_under(path, "i18n intl l10n lang locale locales translations");
    return is_translation || slice_contains(name, ".min.") ? FILE_TYPE_INERT : FILE_TYPE_OTHER;
}
