/* Runs `python -m workbench_start` in this process, so that the taskbar and "Open with" show the program's own
 * name and icon. It is built twice into bin\: with no console for the window, and with one for terminals.
 * bin\ holds nothing else, because it goes on the PATH. */
#include <stdlib.h>
#include <wchar.h>
#include <windows.h>

int _dowildcard = -1; /* Windows' shells leave *.csv to the program. */

static wchar_t runtime[32768], library[32768];

int wmain(int argc, wchar_t **argv)
{
    GetModuleFileNameW(NULL, runtime, 32000);
    *wcsrchr(runtime, L'\\') = 0;
    wcscpy(wcsrchr(runtime, L'\\'), L"\\workbench-runtime");
    wcscat(wcscpy(library, runtime), L"\\python311.dll");

    /* This also stops libraries being looked for in the current folder, where the user's files are. */
    SetDllDirectoryW(runtime);
    HMODULE python = LoadLibraryW(library);
    if (!python) {
        MessageBoxW(NULL, L"Some of the program's files are missing. Please install it again.",
                    L"Motor Workbench", MB_ICONERROR);
        return 1;
    }

    wchar_t **arguments = calloc(argc + 4, sizeof *arguments);
    arguments[0] = argv[0];
    arguments[1] = L"-B";
    arguments[2] = L"-m";
    arguments[3] = L"workbench_start";
    memcpy(arguments + 4, argv + 1, (argc - 1) * sizeof *arguments);
    int (*run)(int, wchar_t **) = (void *)GetProcAddress(python, "Py_Main");
    return run(argc + 3, arguments);
}
