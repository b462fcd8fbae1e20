// The git.exe with which the tests make their repositories under Wine. The product never runs git.
//
// A Windows process can start a Linux program, but can neither wait for it nor share a pipe with
// it. So this one runs git.sh through Wine's own call, and passes the three streams in files.
#include <direct.h>
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

typedef LONG(WINAPI *Spawn)(char *const arguments[], int wait);

// As UTF-8, with a path on drive Z: spelled as Linux knows it.
static char *for_linux(const wchar_t *wide) {
    int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = malloc(size);
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
    char *drive = strstr(text, "Z:\\");
    if (!drive) drive = strstr(text, "Z:/");
    if (!drive) return text;
    memmove(drive, drive + 2, strlen(drive + 2) + 1);
    for (char *at = drive; *at; at++) {
        if (*at == '\\') *at = '/';
    }
    return text;
}

static FILE *open_stream(const wchar_t *stem, const wchar_t *name, const wchar_t *mode) {
    wchar_t path[MAX_PATH];
    _snwprintf(path, MAX_PATH, L"%ls.%ls", stem, name);
    FILE *file = _wfopen(path, mode);
    if (!file) {
        fprintf(stderr, "git.exe: cannot open %ls\n", path);
        exit(125);
    }
    return file;
}

static void copy(FILE *from, FILE *to) {
    char buffer[8192];
    _setmode(_fileno(from), _O_BINARY);
    _setmode(_fileno(to), _O_BINARY);
    for (size_t length; (length = fread(buffer, 1, sizeof buffer, from));) {
        fwrite(buffer, 1, length, to);
    }
    fclose(from);
    fclose(to);
}

int wmain(int count, wchar_t **given, wchar_t **variables) {
    Spawn spawn = (Spawn)(void *)GetProcAddress(GetModuleHandleA("ntdll"), "__wine_unix_spawnvp");
    if (!spawn) {
        fputs("git.exe: this needs Wine 8 or later\n", stderr);
        return 125;
    }
    wchar_t stem[MAX_PATH];
    _snwprintf(stem, MAX_PATH, L"%ls\\git-%lu", _wgetenv(L"TEMP"), GetCurrentProcessId());
    copy(stdin, open_stream(stem, L"in", L"wb"));

    int variable_count = 0;
    while (variables[variable_count]) variable_count++;
    char **arguments = calloc(count + variable_count + 5, sizeof *arguments), **next = arguments;
    *next++ = "git.sh";
    *next++ = for_linux(stem);
    *next++ = for_linux(_wgetcwd(NULL, 0));
    for (; *variables; variables++) {
        char *variable = for_linux(*variables);
        if (!strncmp(variable, "GIT_", 4) || !strncmp(variable, "HOME=", 5) ||
            !strncmp(variable, "XDG_", 4)) {
            *next++ = variable;
        }
    }
    *next++ = "git";
    for (int n = 1; n < count; n++) *next++ = for_linux(given[n]);
    int status = spawn(arguments, TRUE);

    // D deletes a file when it is closed.
    fclose(open_stream(stem, L"in", L"rbD"));
    copy(open_stream(stem, L"out", L"rbD"), stdout);
    copy(open_stream(stem, L"err", L"rbD"), stderr);
    return status;
}
