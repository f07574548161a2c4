//! As much of HTTP as the page needs: one request a connection, with bounds on its size and on the time it may take.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

const LONGEST_HEAD: usize = 32 << 10;
const MOST_HEADERS: usize = 64;
/// Room for the largest rule file and the largest saved game, with their escapes.
const LONGEST_BODY: usize = 4 << 20;
const PATIENCE: Duration = Duration::from_secs(20);

pub(super) struct Response {
    pub(super) status: &'static str,
    pub(super) content_type: &'static str,
    /// Its content security policy.
    pub(super) policy: String,
    pub(super) body: String,
}

impl Response {
    pub(super) fn new(status: &'static str, content_type: &'static str, body: String) -> Self {
        Self { status, content_type, policy: "default-src 'none'".to_owned(), body }
    }

    pub(super) fn refusal(status: &'static str, why: &str) -> Self {
        Self::new(status, "text/plain", why.to_owned())
    }

    fn malformed() -> Self {
        Self::refusal("400 Bad Request", "The request is malformed, or came too slowly.")
    }
}

pub(super) struct Head {
    pub(super) method: String,
    pub(super) path: String,
    headers: Vec<(String, String)>,
}

impl Head {
    /// Every value of the header with this name.
    pub(super) fn all(&self, name: &str) -> Vec<&str> {
        self.headers.iter().filter(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, value)| &**value).collect()
    }
}

pub(super) struct Connection {
    stream: TcpStream,
    deadline: Instant,
    /// What has come, and has not been used yet.
    unread: Vec<u8>,
}

impl Connection {
    pub(super) fn new(stream: TcpStream) -> Self {
        Self { stream, deadline: Instant::now() + PATIENCE, unread: Vec::new() }
    }

    /// Says whether any more came in time.
    fn receive(&mut self) -> bool {
        let mut chunk = [0; 16 << 10];
        let left = self.deadline.saturating_duration_since(Instant::now());
        let count = self.stream.set_read_timeout(Some(left)).and_then(|()| self.stream.read(&mut chunk)).unwrap_or(0);
        self.unread.extend(&chunk[..count]);
        count > 0
    }

    /// `None` if nothing was sent: a browser opens connections that it may never use.
    pub(super) fn head(&mut self) -> Option<Result<Head, Response>> {
        while self.unread.len() <= LONGEST_HEAD && self.receive() {
            let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
            let mut request = httparse::Request::new(&mut headers);
            let length = match request.parse(&self.unread) {
                Ok(httparse::Status::Complete(length)) => length,
                Ok(httparse::Status::Partial) => continue,
                Err(_) => break,
            };
            let owned = |header: &httparse::Header| (header.name.into(), String::from_utf8_lossy(header.value).into());
            let (method, path) = (request.method?.to_owned(), request.path?.to_owned());
            let head = Head { method, path, headers: request.headers.iter().map(owned).collect() };
            self.unread.drain(..length);
            return Some(Ok(head));
        }
        (!self.unread.is_empty()).then(|| Err(Response::malformed()))
    }

    pub(super) fn body(&mut self, head: &Head) -> Result<String, Response> {
        let [length] = head.all("Content-Length")[..] else { return Err(Response::malformed()) };
        let length: usize = length.parse().map_err(|_| Response::malformed())?;
        if length > LONGEST_BODY {
            return Err(Response::refusal("413 Content Too Large", "That is too large: the limit is 1 MB a file."));
        }
        while self.unread.len() < length && self.receive() {}
        let body = self.unread.get(..length).and_then(|bytes| str::from_utf8(bytes).ok());
        body.map(str::to_owned).ok_or_else(Response::malformed)
    }

    pub(super) fn respond(mut self, Response { status, content_type, policy, body }: Response) {
        let head = format!(
            "HTTP/1.1 {status}\r\nContent-Type: {content_type}; charset=utf-8\r\nContent-Length: {}\r\n\
             Content-Security-Policy: {policy}; frame-ancestors 'none'\r\nX-Content-Type-Options: nosniff\r\n\
             Cross-Origin-Resource-Policy: same-origin\r\nReferrer-Policy: no-referrer\r\n\
             Cache-Control: no-store\r\nConnection: close\r\n\r\n",
            body.len()
        );
        // A visitor who has gone is owed nothing more.
        let _ = self.stream.set_write_timeout(Some(PATIENCE));
        let _ = self.stream.write_all((head + &body).as_bytes());
        let _ = self.stream.shutdown(Shutdown::Write);
        // To close with some of the request unread would reset the connection, and lose the response.
        self.deadline = Instant::now() + Duration::from_secs(1);
        while self.receive() {
            self.unread.clear();
        }
    }
}
