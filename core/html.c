#include "core/html.h"

static const char head[] =
    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\""
    " content=\"default-src 'none'; style-src 'unsafe-inline'\">\n";

/* The series' colours are Okabe and Ito's, which colour-blind readers can tell apart. */
static const char shared_style[] =
    ":root{color-scheme:light dark;--page:#fff;--ink:#1c2128;--faint:#59636e;--rule:#d8dee4;"
    "--panel:#f6f8fa;--good:#1a7f37;--bad:#cf222e;--series0:#0072b2;--series1:#d55e00;"
    "--series2:#009e73;--series3:#cc79a7;--series4:#e69f00;--series5:#56b4e9;--series6:#b8a800;"
    "--series7:#777}\n"
    "@media(prefers-color-scheme:dark){:root{--page:#0d1117;--ink:#e6edf3;--faint:#9198a1;"
    "--rule:#30363d;--panel:#161b22;--good:#3fb950;--bad:#f85149;--series0:#3d9be0}}\n"
    "body{font:15px/1.5 system-ui,sans-serif;color:var(--ink);background:var(--page);"
    "max-width:72rem;margin:2rem auto;padding:0 1rem}\n"
    "h1{font-size:1.5rem;margin:0;overflow-wrap:anywhere}h2{font-size:1.1rem;margin:2rem 0 .5rem}\n"
    "p{color:var(--faint);margin:.25rem 0;overflow-wrap:anywhere}.wide{overflow-x:auto}\n"
    "table{border-collapse:collapse;font-variant-numeric:tabular-nums}\n"
    "th,td{padding:.3rem .75rem;text-align:right;border-bottom:1px solid var(--rule);"
    "white-space:nowrap;max-width:16rem;overflow:hidden;text-overflow:ellipsis}\n"
    "th{font-weight:600}tr>:first-child,.left{text-align:left}\n"
    "svg text{font-size:12px;fill:var(--faint)}svg .grid{stroke:var(--rule)}\n";

static const char *entity_for(char c)
{
    switch (c) {
    case '&':
        return "&amp;";
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '"':
        return "&quot;";
    case '\'':
        return "&#39;";
    default:
        return nullptr;
    }
}

void fw_html_append(fw_buffer *page, fw_text text)
{
    for (size_t i = 0; i < text.size; i++) {
        const char *entity = entity_for(text.data[i]);
        fw_buffer_append_text(page, entity ? fw_text_of(entity) : (fw_text){text.data + i, 1});
    }
}

void fw_html_element(fw_buffer *page, const char *tag, fw_text text)
{
    fw_buffer_printf(page, "<%s>", tag);
    fw_html_append(page, text);
    fw_buffer_printf(page, "</%s>", tag);
}

void fw_html_begin(fw_buffer *page, fw_text title, const char *style)
{
    fw_buffer_append_string(page, head);
    fw_html_element(page, "title", title);
    fw_buffer_printf(page, "\n<style>\n%s%s</style>\n<body>\n", shared_style, style);
    fw_html_element(page, "h1", title);
}

void fw_html_end(fw_buffer *page) { fw_buffer_append_string(page, "\n</body>\n</html>\n"); }
