#include <malloc.h>

#include <thread>

#include "commands.h"
#include "earscore/server.h"
#include "posix/child.h"
#include "terminal.h"

namespace earscore::cli {
namespace {

struct ServeArguments {
    int port = 8080;
    bool no_browser = false;
    Common common;
};

void run(const ServeArguments& arguments) {
    mallopt(M_ARENA_MAX, 1);  // the free memory at the top of a thread's own arena cannot be handed back
    serve(arguments.port, arguments.common.models(), [&](const std::string& address) {
        say("earscore is at " + address + " (Ctrl-C stops it)");
        if (arguments.no_browser) return;
        std::thread([address] {
            if (!Child({"xdg-open", address}, Child::Output::hidden).succeeded()) say("open that address in a browser");
        }).detach();
    });
}

}  // namespace

void add_serve(CLI::App& app) {
    const auto arguments = std::make_shared<ServeArguments>();
    CLI::App& command = *app.add_subcommand("serve", "Open a page on which to transcribe, listen and correct");
    command.add_option("--port", arguments->port, "On this machine; 0 is any that is free (default: 8080)")
        ->type_name("N")
        ->check(CLI::Range(0, 65535).description(""));
    command.add_flag("--no-open", arguments->no_browser, "Do not start a browser");
    arguments->common.add_model_to(command);
    command.callback([arguments] { run(*arguments); });
}

}  // namespace earscore::cli
