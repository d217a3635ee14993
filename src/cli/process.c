#include "cli/process.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>
#else
#include <unistd.h>
#endif

#include "cli/complain.h"

enum {
    MOST_DRAFTS = 8, /* More than the options that name a file to write. */
    FREE = 0,
    HELD = -1,
    ENDING = -2
};

/* A handler may run on any thread. */
static const file_draft *_Atomic drafts[MOST_DRAFTS];
static atomic_int interrupt; /* FREE, HELD, ENDING, or the signal that came while it was HELD. */

static void swap_draft(const file_draft *old, const file_draft *draft) {
    for (size_t k = 0; k < MOST_DRAFTS; k++) {
        const file_draft *expected = old;
        if (atomic_compare_exchange_strong(&drafts[k], &expected, draft))
            return;
    }
}

void watch_draft(const file_draft *draft) {
    swap_draft(NULL, draft);
}

void forget_draft(const file_draft *draft) {
    swap_draft(draft, NULL);
}

/* It dies of the signal, so that a shell stops its script too. */
static void end_by(int number) {
    for (size_t k = 0; k < MOST_DRAFTS; k++) {
        const file_draft *draft = drafts[k];
        if (draft)
            zoe__discard_draft(draft);
    }
#ifdef _WIN32
    (void)number;
    ExitProcess(STATUS_CONTROL_C_EXIT);
#else
    signal(number, SIG_DFL);
    raise(number);
#endif
}

static void on_interrupt(int number) {
    int state = interrupt;
    while ((state == FREE || state == HELD) &&
           !atomic_compare_exchange_weak(&interrupt, &state, state == HELD ? number : ENDING))
        continue;
    if (state == FREE)
        end_by(number);
}

void hold_interrupts(const char *path) {
    file_facts facts;
    if (!zoe__examine_path(path, &facts) || facts.kind == FILE_REGULAR)
        atomic_compare_exchange_strong(&interrupt, &(int){FREE}, HELD);
}

void allow_interrupts(void) {
    int state = HELD;
    if (!atomic_compare_exchange_strong(&interrupt, &state, FREE) && state > 0)
        end_by(state);
}

#ifdef _WIN32
static UINT consoles_code_page;

static void restore_console(void) {
    SetConsoleOutputCP(consoles_code_page);
}

static BOOL WINAPI on_console_event(DWORD event) {
    (void)event;
    restore_console();
    on_interrupt(SIGINT);
    return TRUE;
}

/* Those of main have been through the ANSI code page, which loses most letters. */
static char **wide_arguments(void) {
    int count = 0;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &count);
    char **words = wide ? calloc((size_t)count + 1, sizeof *words) : NULL;
    for (int k = 1; words && k < count; k++) {
        int size = WideCharToMultiByte(CP_UTF8, 0, wide[k], -1, NULL, 0, NULL, NULL);
        words[k - 1] = malloc((size_t)size);
        if (!words[k - 1])
            return NULL;
        WideCharToMultiByte(CP_UTF8, 0, wide[k], -1, words[k - 1], size, NULL, NULL);
    }
    LocalFree(wide);
    return words;
}

char **start_process(int argc, char **argv) {
    (void)argc;
    (void)argv;
    _setmode(_fileno(stdout), _O_BINARY);
    consoles_code_page = GetConsoleOutputCP();
    if (SetConsoleOutputCP(CP_UTF8))
        atexit(restore_console);
    SetConsoleCtrlHandler(on_console_event, TRUE);
    char **words = wide_arguments();
    if (!words)
        notify("out of memory");
    return words;
}

uint64_t machine_memory(void) {
    MEMORYSTATUSEX memory = {.dwLength = sizeof memory};
    return GlobalMemoryStatusEx(&memory) ? memory.ullTotalPhys : 0;
}
#else
char **start_process(int argc, char **argv) {
    /* Let writes fail instead, so that they can be reported and cleaned up after. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t k = 0; k < sizeof endings / sizeof *endings; k++) {
        struct sigaction action;
        /* Under nohup, or in the background, a signal is meant to stay ignored. */
        if (sigaction(endings[k], NULL, &action) != 0 || action.sa_handler == SIG_IGN)
            continue;
        action.sa_handler = on_interrupt;
        action.sa_flags = SA_RESTART;
        sigaction(endings[k], &action, NULL);
    }
    return argv + (argc > 0);
}

uint64_t machine_memory(void) {
    long pages = sysconf(_SC_PHYS_PAGES);
    return pages > 0 ? (uint64_t)pages * (uint64_t)sysconf(_SC_PAGESIZE) : 0;
}
#endif
