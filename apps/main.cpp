
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "commands.h"
#include "posix/memory.h"
#include "terminal.h"

namespace earscore::cli {
namespace {

int dispatch(int argc, char** argv) {
    CLI::App app("earscore turns a recording or a MIDI performance into a score.", "earscore");
    app.set_version_flag("--version", "earscore " EARSCORE_VERSION);
    app.require_subcommand(1);
    int status = 0;
    add_transcribe(app, status);
    add_serve(app);
    add_listen(app);
    add_align(app);
    add_review(app);
    add_follow(app);
    add_explain(app, status);
    add_evaluate(app, status);
    add_dataset(app, status);
    add_train(app);
    add_manuals(app);
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        throw WrongCall(error.what());
    }
    return status;
}

int status_of(int argc, char** argv) {
    try {
        return dispatch(argc, argv);
    } catch (const WrongCall& error) {
        complain(std::string(error.what()) + " (see earscore --help)");
        return wrong_call;
    } catch (const std::bad_alloc&) {
        complain("there is not enough memory");
        return failed_input;
    } catch (const std::exception& error) {
        complain(error.what());
        return failed_input;
    }
}

}  // namespace
}  // namespace earscore::cli

int main(int argc, char** argv) {
    earscore::keep_memory_at_hand();
    std::signal(SIGXFSZ, SIG_IGN);  // a limit on the size of files then fails a write, as a full disk does
    int status = earscore::cli::status_of(argc, argv);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
        earscore::cli::complain("cannot write to standard output");
        status = earscore::cli::failed_input;
    }
#ifdef __SANITIZE_ADDRESS__
    return status;  // to the check for leaks
#else
    std::quick_exit(status);  // without taking the networks apart
#endif
}
