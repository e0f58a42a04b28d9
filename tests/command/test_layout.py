"""The core makes no calls to the operating system. It may start threads."""

import re
import subprocess

import pytest
from conftest import COMMAND

BUILD = COMMAND.parents[1]
C_FUNCTIONS = {
    "file": "open|openat|creat|close|p?readv?|p?writev?|lseek|[fl]?x?stat(at|x)?|access|fcntl|ioctl|dup[23]?|f?sync"
    "|flock|f?truncate|unlink(at)?|remove|rename(at2?)?|(sym|read)?link|mkdir|rmdir|chdir|getcwd|realpath|tmpfile"
    "|(open|read|scan)dir|mk[sod]+temps?|f(d|re)?open|f(close|read|write|flush|seeko?|get[cs]|put[cs])|v?f?printf"
    "|puts|std(in|out|err)|zip_(fd)?open|zip_source_file(p|_create)?",
    "process": "v?fork|clone|exec[lv]p?e?|posix_spawnp?|system|popen|pipe2?|wait(pid|id)?|kill|signal|sigaction|exit"
    "|getpid|(secure_)?getenv|setenv|syscall",
    "socket": "socket(pair)?|connect|bind|listen|accept4?|(send|recv)(to|from|msg)?|getaddrinfo|poll|select|epoll_\\w+",
    "memory mapping": "mmap|munmap|mremap|mprotect|madvise|shm_open|memfd_create",
    "dynamic loading": "dlm?open|dlv?sym|dlclose|dladdr",
}
CPP_FILES = re.compile(
    r"std::filesystem::(?!__cxx11::(path|filesystem_error))"  # a path is only a name
    r"|std::(basic_(filebuf|[io]?fstream)|__basic_file|w?c(in|out|err|log)\b)|pugi::xml_document::(load|save)_file"
)


def system_calls(library):
    """The kinds of call that a library makes, each with its symbols."""
    listing = ["nm", "--dynamic", "--undefined-only", "--demangle", "--format=just-symbols", library]
    calls = {}
    for line in subprocess.run(listing, capture_output=True, text=True, check=True).stdout.splitlines():
        symbol = line.split("@")[0]
        for kind, names in C_FUNCTIONS.items():
            # glibc has variants for large files and for checked buffers.
            if re.fullmatch(f"_*({names})(64)?(_2|_chk)?", symbol) or (kind == "file" and CPP_FILES.match(symbol)):
                calls.setdefault(kind, []).append(symbol)
    return calls


def test_the_core_does_not_call_the_operating_system():
    assert system_calls(BUILD / "tests/libcore-alone.so") == {}


@pytest.mark.parametrize("kind", ["file", "process", "dynamic loading"])
def test_the_calls_of_the_back_ends_are_noticed(kind):
    assert kind in system_calls(BUILD / "lib/earscore/libearscore.so")
