system_files = files(windows ? 'files_windows.c' : 'files_posix.c', 'whole_file.c')
core_sources += system_files + files('clock.c', 'file_draft.c')
