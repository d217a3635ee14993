/* The C library's own open takes the ANSI code page, and keeps a file from being renamed. So files
 * are opened by Windows' wide calls, and then given to the C library as descriptors. */
#include "system/files.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <string.h>
#include <windows.h>

#include <aclapi.h>

enum {
    MOST_AT_ONCE = 1 << 30, /* Bytes. */
    RENAME_TRIES = 20,
    RENAME_PAUSE = 25 /* ms */
};

typedef wchar_t wide_path[PATH_BYTES];

/* Sets errno from the latest failure of Windows, and returns false. */
static bool failed(void) {
    static const struct {
        DWORD code;
        int number;
    } causes[] = {
        {ERROR_FILE_NOT_FOUND, ENOENT},
        {ERROR_PATH_NOT_FOUND, ENOENT},
        {ERROR_INVALID_DRIVE, ENOENT},
        {ERROR_BAD_NETPATH, ENOENT},
        {ERROR_BAD_NET_NAME, ENOENT},
        {ERROR_ACCESS_DENIED, EACCES},
        {ERROR_WRITE_PROTECT, EROFS},
        {ERROR_SHARING_VIOLATION, EBUSY},
        {ERROR_LOCK_VIOLATION, EBUSY},
        {ERROR_FILE_EXISTS, EEXIST},
        {ERROR_ALREADY_EXISTS, EEXIST},
        {ERROR_DISK_FULL, ENOSPC},
        {ERROR_HANDLE_DISK_FULL, ENOSPC},
        {ERROR_INVALID_NAME, EINVAL},
        {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG},
        {ERROR_INSUFFICIENT_BUFFER, ENAMETOOLONG},
        {ERROR_NO_UNICODE_TRANSLATION, EILSEQ},
        {ERROR_NOT_ENOUGH_MEMORY, ENOMEM},
    };
    DWORD code = GetLastError();
    errno = EIO;
    for (size_t k = 0; k < sizeof causes / sizeof *causes; k++)
        if (causes[k].code == code)
            errno = causes[k].number;
    return false;
}

static bool widen(const char *path, wide_path wide) {
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, PATH_BYTES) ||
           failed();
}

static HANDLE open_handle(const char *path, DWORD access, DWORD how, DWORD flags, void *security) {
    wide_path wide;
    if (!widen(path, wide))
        return INVALID_HANDLE_VALUE;
    HANDLE handle = CreateFileW(
        wide, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
        &(SECURITY_ATTRIBUTES){sizeof(SECURITY_ATTRIBUTES), security, FALSE}, how, flags, NULL);
    if (handle == INVALID_HANDLE_VALUE)
        failed();
    return handle;
}

/* Of a file or a folder, with no right to its contents. */
static HANDLE open_to_ask(const char *path) {
    return open_handle(path, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

static int descriptor_of(HANDLE handle) {
    if (handle == INVALID_HANDLE_VALUE)
        return NO_FILE;
    int file = _open_osfhandle((intptr_t)handle, _O_BINARY | _O_NOINHERIT);
    if (file == NO_FILE)
        CloseHandle(handle);
    return file;
}

static HANDLE handle_of(int file) {
    return (HANDLE)_get_osfhandle(file); // NOLINT(performance-no-int-to-ptr)
}

static bool examine(HANDLE handle, file_facts *facts) {
    DWORD type = GetFileType(handle);
    if (type != FILE_TYPE_DISK) {
        *facts = (file_facts){.kind = type == FILE_TYPE_PIPE ? FILE_PIPE : FILE_DEVICE};
        return true;
    }
    BY_HANDLE_FILE_INFORMATION about;
    if (!GetFileInformationByHandle(handle, &about))
        return failed();
    *facts = (file_facts){
        about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? FILE_FOLDER : FILE_REGULAR,
        about.dwVolumeSerialNumber, (uint64_t)about.nFileIndexHigh << 32 | about.nFileIndexLow,
        (uint64_t)about.nFileSizeHigh << 32 | about.nFileSizeLow};
    return true;
}

bool zoe__examine_path(const char *path, file_facts *facts) {
    /* To open a pipe is to connect to it, and its server may take only one client. */
    if (_strnicmp(path, "\\\\.\\pipe\\", strlen("\\\\.\\pipe\\")) == 0) {
        *facts = (file_facts){.kind = FILE_PIPE};
        return true;
    }
    HANDLE handle = open_to_ask(path);
    if (handle == INVALID_HANDLE_VALUE)
        return false;
    bool known = examine(handle, facts);
    CloseHandle(handle);
    return known;
}

bool zoe__examine_file(int file, file_facts *facts) {
    return examine(handle_of(file), facts);
}

bool zoe__resolve_path(const char *path, char target[PATH_BYTES]) {
    wide_path wide;
    if (!widen(path, wide))
        return false;
    DWORD attributes = GetFileAttributesW(wide);
    if (attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_REPARSE_POINT) {
        HANDLE handle = open_to_ask(path);
        if (handle == INVALID_HANDLE_VALUE)
            return false;
        DWORD length = GetFinalPathNameByHandleW(handle, wide, PATH_BYTES, 0);
        CloseHandle(handle);
        if (length == 0 || length >= PATH_BYTES) {
            errno = length ? ENAMETOOLONG : EIO;
            return false;
        }
    }
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, target, PATH_BYTES, NULL, NULL) || failed();
}

/* The attribute is looked at too, since Wine lets root write to anything. */
bool zoe__may_write(const char *path) {
    HANDLE handle = open_handle(path, GENERIC_WRITE, OPEN_EXISTING, 0, NULL);
    if (handle == INVALID_HANDLE_VALUE)
        return false;
    BY_HANDLE_FILE_INFORMATION about = {0};
    GetFileInformationByHandle(handle, &about);
    CloseHandle(handle);
    errno = EACCES;
    return !(about.dwFileAttributes & FILE_ATTRIBUTE_READONLY);
}

int zoe__open_to_read(const char *path) {
    int file = descriptor_of(open_handle(path, GENERIC_READ, OPEN_EXISTING, 0, NULL));
    file_facts facts = {0};
    if (file == NO_FILE && errno == EACCES && zoe__examine_path(path, &facts) &&
        facts.kind == FILE_FOLDER)
        errno = EISDIR;
    return file;
}

/* A pipe or a device has nothing to empty. */
int zoe__open_to_overwrite(const char *path) {
    file_facts facts = {0};
    DWORD how = zoe__examine_path(path, &facts) && facts.kind == FILE_REGULAR ? TRUNCATE_EXISTING
                                                                              : OPEN_EXISTING;
    return descriptor_of(open_handle(path, GENERIC_WRITE, how, 0, NULL));
}

int zoe__create_file(const char *path, const char *model) {
    wide_path wide;
    if (!widen(model, wide))
        return NO_FILE;
    PSECURITY_DESCRIPTOR security = NULL;
    if (GetNamedSecurityInfoW(wide, SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, NULL, NULL, NULL,
                              NULL, &security) != ERROR_SUCCESS)
        security = NULL;
    HANDLE handle = open_handle(path, GENERIC_WRITE, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, security);
    LocalFree(security);
    return descriptor_of(handle);
}

void zoe__close_file(int file) {
    (void)_close(file);
}

ptrdiff_t zoe__read_some(int file, void *bytes, size_t size) {
    return _read(file, bytes, size < MOST_AT_ONCE ? (unsigned)size : MOST_AT_ONCE);
}

ptrdiff_t zoe__write_some(int file, const void *bytes, size_t size) {
    return _write(file, bytes, size < MOST_AT_ONCE ? (unsigned)size : MOST_AT_ONCE);
}

int64_t zoe__file_position(int file) {
    return GetFileType(handle_of(file)) == FILE_TYPE_DISK ? _telli64(file) : -1;
}

bool zoe__cut_file(int file, int64_t position) {
    return _lseeki64(file, position, SEEK_SET) >= 0 && (SetEndOfFile(handle_of(file)) || failed());
}

bool zoe__sync_file(int file) {
    HANDLE handle = handle_of(file);
    return GetFileType(handle) != FILE_TYPE_DISK || FlushFileBuffers(handle) || failed();
}

/* A file that is open cannot be replaced, and virus scanners and indexers open each new one for a
 * moment. */
bool zoe__rename_over(const char *from, const char *to) {
    wide_path old_name;
    wide_path new_name;
    if (!widen(from, old_name) || !widen(to, new_name))
        return false;
    for (int tries = 1;; tries++) {
        if (MoveFileExW(old_name, new_name, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))
            return true;
        failed();
        if (tries == RENAME_TRIES || (errno != EACCES && errno != EBUSY))
            return false;
        Sleep(RENAME_PAUSE);
    }
}

void zoe__remove_file(const char *path) {
    wide_path wide;
    if (widen(path, wide))
        DeleteFileW(wide);
}

/* Here strerror has a buffer for each thread. */
void zoe__describe_errno(char *text, size_t size) {
    lstrcpynA(text, errno == EILSEQ ? "the path is not UTF-8" : strerror(errno), (int)size);
}
