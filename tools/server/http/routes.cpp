#include <httplib.h>

#include <chrono>
#include <condition_variable>
#include <mutex>

#include "posix/installation.h"
#include "posix/read_file.h"
#include "posix/scratch_file.h"
#include "server/front_desk.h"
#include "server/http/tidier.h"
#include "text/unicode.h"

namespace earscore {
namespace {

using httplib::Request;
using httplib::Response;

constexpr std::uint64_t largest_recording = 4'000'000'000;
constexpr std::uint64_t largest_request = 100'000'000;
// A browser that is busy, or a slow drive under the file, may stall a request for long. It holds a thread meanwhile.
constexpr std::chrono::minutes longest_stall(10);
constexpr std::chrono::seconds longest_wait_for_a_request(30);  // browsers connect in advance
constexpr int most_connections = 48;
constexpr int most_transcriptions = 4;  // at once

void refuse(Response& response, int status, const std::string& cause) {
    response.status = status;
    response.set_content(Json{{"error", clean_text(cause)}}.dump(), FrontDesk::json_type);
}

/// Another site's page can reach loopback through the browser, by its own name (DNS rebinding) or by a form.
bool is_from_own_page(const Request& request, int port) {
    const std::string host = request.get_header_value("Host");
    const std::string suffix = port == 80 ? "" : ":" + std::to_string(port);
    return (host == "127.0.0.1" + suffix || host == "localhost" + suffix) &&
           (!request.has_header("Origin") || request.get_header_value("Origin") == "http://" + host);
}

/// Refuses a body of so many bytes for this path, if that is too much.
bool refuse_size(Response& response, std::string_view path, const std::string& bytes) {
    const std::uint64_t limit = path == "/api/transcribe" ? largest_recording : largest_request;
    if (std::strtoull(bytes.c_str(), nullptr, 10) <= limit) return false;
    refuse(response, 413,
           "too large: the page takes up to " + std::to_string(limit / 1'000'000) + " MB; use the command for more");
    return true;
}

httplib::Server::HandlerResponse guard(const Request& request, Response& response, int port) {
    if (!is_from_own_page(request, port)) {
        refuse(response, 403, "earscore answers only its own page, on this machine");
    } else if (request.has_header("Transfer-Encoding") || request.has_header("Content-Encoding")) {
        refuse(response, 411, "an upload must state its length, and be sent as it is");
    } else if (request.method != "GET" && request.method != "HEAD" && !request.has_header("Content-Length")) {
        refuse(response, 411, "an upload must state its length");
    } else if (!refuse_size(response, request.path, request.get_header_value("Content-Length"))) {
        return httplib::Server::HandlerResponse::Unhandled;
    }
    return httplib::Server::HandlerResponse::Handled;
}

/// Waits until fewer than `most_transcriptions` others exist.
class Turn {
public:
    Turn() {
        std::unique_lock lock(mutex_);
        freed_.wait(lock, [] { return taken_ < most_transcriptions; });
        ++taken_;
    }
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn() {
        const std::scoped_lock lock(mutex_);
        --taken_;
        freed_.notify_one();
    }

private:
    static inline std::mutex mutex_;
    static inline std::condition_variable freed_;
    static inline int taken_ = 0;
};

void transcribe_upload(const Request& request, Response& response, const httplib::ContentReader& read,
                       const Models& models) {
    if (request.is_multipart_form_data()) throw Error("send the file itself, not a form");
    const auto upload = std::make_shared<ScratchFile>();
    constexpr std::size_t block_size = 1 << 18;  // httplib hands over 4 KB at a time, which is slow to write
    std::string block;
    const bool is_whole = read([&](const char* bytes, std::size_t size) {
        if (block.append(bytes, size).size() >= block_size) {
            upload->append(block);
            block.clear();
        }
        return true;
    });
    upload->append(block);
    if (!is_whole) throw Error("the upload broke off");
    const Settings settings = settings_for(upload->path(), request.params);
    response.set_chunked_content_provider(
        "application/x-ndjson", [upload, settings, &models](std::size_t, httplib::DataSink& sink) {
            const Turn turn;
            answer_transcribe(upload->path(), settings, models,
                              [&](const std::string& line) { return sink.write(line.data(), line.size()); });
            sink.done();
            return true;
        });
}

void add_routes(httplib::Server& server, const Models& models, FrontDesk& desk) {
    server.Post("/api/transcribe", [&](const Request& request, Response& response, const httplib::ContentReader& read) {
        transcribe_upload(request, response, read, models);
    });
    server.Post(R"(/api/([\w/]{1,60}))", [&](const Request& request, Response& response) {
        std::optional<Turn> turn;
        if (request.path.starts_with("/api/review")) turn.emplace();
        std::optional<FrontDesk::Answer> answer = desk.answer(request.matches[1], request.params, request.body);
        if (!answer) return refuse(response, 404, "there is no such request");
        response.status = answer->type.empty() ? 204 : 200;
        response.body = std::move(answer->body);  // `set_content` would copy it
        if (!answer->type.empty()) response.set_header("Content-Type", answer->type);
    });
    // A browser that is still sending does not read a refusal, so the page asks about a size apart from the upload.
    server.Get(R"(/fits(/api/[\w/]{1,60}))", [](const Request& request, Response& response) {
        if (!refuse_size(response, request.matches[1].str(), request.get_param_value("bytes"))) response.status = 204;
    });
    server.Get(R"(/(?:([a-z-]{1,40})\.(js|css|svg|html))?)", [](const Request& request, Response& response) {
        const std::string kind = request.matches[2].matched ? request.matches[2].str() : "html";
        const std::filesystem::path file =
            data_folder() / "web" / (request.path == "/" ? "index.html" : request.path.substr(1));
        if (!std::filesystem::exists(file)) return refuse(response, 404, "there is no such page");
        response.set_content(read_file(file), (kind == "js"    ? "text/javascript"
                                               : kind == "svg" ? "image/svg+xml"
                                                               : "text/" + kind) +
                                                  "; charset=utf-8");
    });
}

}  // namespace

extern "C" void earscore_serve(int port, const Models& models,
                               const std::function<void(const std::string& address)>& ready) {
    FrontDesk desk(models);
    Tidier tidier;
    httplib::Server server;
    server.new_task_queue = [] { return new httplib::ThreadPool(most_connections); };
    server.set_read_timeout(longest_stall);
    server.set_write_timeout(longest_stall);
    server.set_keep_alive_timeout(longest_wait_for_a_request.count());
    server.set_logger([&](const Request& request, const Response&) {
        // Not between edits, each of which would have to ask the system for its memory again.
        if (request.path != "/api/score" && request.path != "/api/engrave") tidier.note_an_answer();
    });
    add_routes(server, models, desk);
    server.set_pre_routing_handler(
        [&](const Request& request, Response& response) { return guard(request, response, port); });
    server.set_exception_handler([](const Request&, Response& response, const std::exception_ptr& thrown) {
        try {
            std::rethrow_exception(thrown);
        } catch (const std::exception& error) {
            refuse(response, 400, error.what());
        }
    });
    server.set_default_headers({{"Content-Security-Policy",
                                 "default-src 'self'; style-src 'self' 'unsafe-inline'; font-src data:; media-src "
                                 "blob:; frame-ancestors 'none'"},
                                {"X-Content-Type-Options", "nosniff"},
                                {"Cache-Control", "no-store"}});
    // The body of a refused request is not read, so the connection must end with it: else it would pass for a request.
    server.set_keep_alive_max_count(1);
    server.set_tcp_nodelay(true);
    server.set_socket_options([](socket_t socket) {  // not httplib's SO_REUSEPORT, which lets two servers share a port
        const int yes = 1;
        setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    });
    const int wanted = port;
    port = wanted == 0 ? server.bind_to_any_port("127.0.0.1") : server.bind_to_port("127.0.0.1", wanted) ? wanted : -1;
    if (port < 0)
        throw Error("port " + std::to_string(wanted) + " is in use, or not allowed; choose another with --port");
    ready("http://127.0.0.1:" + std::to_string(port) + "/");
    server.listen_after_bind();
}

}  // namespace earscore
