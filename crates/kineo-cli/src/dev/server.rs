//! Serves a game's site from memory, to this computer alone, and tells its pages of new builds.

use std::net::Ipv4Addr;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use percent_encoding::percent_decode_str;
use serde_json::json;
use tiny_http::{Header, Request, Response};

use crate::ship::package::Files;

/// Followed by the number of the build that a page has. It is answered when there is another.
const CHANGES: &str = "/.kineo/changes?since=";

/// A site's saves go by its port, so it gets the same one whenever that is free.
const PORTS: std::ops::Range<u16> = 8000..8100;

#[derive(Default)]
struct State {
    build: u64,
    /// Of the last build that worked.
    files: Arc<Files>,
    /// Those of the last build.
    errors: Option<String>,
}

#[derive(Clone)]
pub struct Server {
    port: u16,
    state: Arc<(Mutex<State>, Condvar)>,
}

impl Server {
    pub fn start(port: Option<u16>) -> Result<Server, String> {
        let listen = |port| tiny_http::Server::http((Ipv4Addr::LOCALHOST, port));
        let free = || PORTS.into_iter().find_map(|port| listen(port).ok());
        let http =
            port.is_none().then(free).flatten().map_or_else(|| listen(port.unwrap_or(0)), Ok);
        let http = http.map_err(|error| format!("that port cannot be used: {error}"))?;
        let port = http.server_addr().to_ip().map_or(0, |address| address.port());
        let server = Server { port, state: Arc::default() };
        let serving = server.clone();
        thread::spawn(move || {
            for request in http.incoming_requests() {
                let server = serving.clone();
                thread::spawn(move || server.answer(request));
            }
        });
        Ok(server)
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The address that the next build's page is to ask for the one after it.
    pub fn next_changes(&self) -> String {
        format!("{CHANGES}{}", self.state().build + 1)
    }

    /// Has open pages reload, or show the errors of a build that failed.
    pub fn publish(&self, site: Result<Files, String>) {
        let mut state = self.state();
        state.build += 1;
        state.errors = site.map(|files| state.files = Arc::new(files)).err();
        self.state.1.notify_all();
    }

    fn answer(&self, request: Request) {
        let host = request.headers().iter().find(|header| header.field.equiv("Host"));
        let host = host.and_then(|header| header.value.as_str().split(':').next());
        let (status, kind, body) = match host {
            Some("127.0.0.1" | "localhost") => self.content(request.url()),
            // Another site could otherwise point its own name here, and read the game.
            _ => (403, "text/plain", b"Open it as 127.0.0.1 or localhost.".into()),
        };
        let mut response = Response::from_data(body).with_status_code(status);
        for (name, value) in [("Content-Type", kind), ("Cache-Control", "no-store")] {
            response.add_header(Header::from_bytes(name, value).expect("these are ASCII"));
        }
        // A page that has gone needs no answer.
        let _ = request.respond(response);
    }

    fn content(&self, url: &str) -> (u16, &'static str, Vec<u8>) {
        if let Some(since) = url.strip_prefix(CHANGES) {
            let state = self.state.1.wait_while(self.state(), |it| since.parse() == Ok(it.build));
            let State { build, errors, .. } = &*state.unwrap_or_else(PoisonError::into_inner);
            let news = json!({ "errors": errors, "next": format!("{CHANGES}{build}") });
            return (200, "application/json", news.to_string().into());
        }
        let path = url.split('?').next().unwrap_or_default().trim_start_matches('/');
        let path = percent_decode_str(if path.is_empty() { "index.html" } else { path })
            .decode_utf8_lossy();
        let kind = match path.rsplit('.').next() {
            Some("html") => "text/html",
            Some("js") => "text/javascript",
            Some("png") => "image/png",
            _ => "application/octet-stream",
        };
        let files = self.state().files.clone();
        match files.get(&*path).map(|content| content.read()) {
            Some(Ok(bytes)) => (200, kind, bytes.into()),
            _ => (404, "text/plain", b"The game has no such file.".into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::{self, Write};
    use std::net::TcpStream;

    use super::*;
    use crate::ship::package::Content;

    fn ask(server: &Server, host: &str, url: &str) -> TcpStream {
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, server.port)).unwrap();
        write!(stream, "GET {url} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").unwrap();
        stream
    }

    #[test]
    fn it_serves_only_the_site_only_by_its_own_names_and_tells_of_each_build() {
        let server = Server::start(Some(0)).unwrap();
        let changes = server.next_changes();
        let file = |name: &str| (name.to_owned(), Content::Bytes(name.to_uppercase().into()));
        server.publish(Ok(["index.html", "a b.png"].map(file).into()));
        let get = |host, url| io::read_to_string(ask(&server, host, url)).unwrap();
        assert!(get("localhost:1", "/?seed=1").ends_with("INDEX.HTML"));
        assert!(get("127.0.0.1", "/a%20b.png?v=1").ends_with("A B.PNG"));
        assert!(get("localhost", "/../Cargo.toml").starts_with("HTTP/1.1 404"));
        assert!(get("elsewhere.test", "/").starts_with("HTTP/1.1 403"));

        let waiting = ask(&server, "localhost", &changes);
        server.publish(Err("a slip".into()));
        assert!(io::read_to_string(waiting).unwrap().contains(r#""errors":"a slip""#));
        assert!(get("localhost", "/").ends_with("INDEX.HTML"));
    }
}
