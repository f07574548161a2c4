//! Serves the page on the loopback address, to whoever has the secret.

mod file;
mod http;

use std::collections::VecDeque;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde_json::Value as Json;

use super::desk::Desk;
use super::document::{Boot, digest, document};
use super::messages::{self, Answer, Host, Refusal};
use crate::search::Budget;
use crate::search::learning::Recall;
use http::{Connection, Head, Response};

/// Tried first, because a browser keeps games by the address that they were played at.
const USUAL_PORT: u16 = 7174;
const MOST_CONNECTIONS: usize = 64;
/// How many questions are worked on at once, of those that are quick and of the searches.
const MOST_AT_ONCE: usize = 8;
const SEARCH_MEMORY: usize = 256 << 20;
const STOP_FLAGS_KEPT: usize = 256;
const STACK: usize = 8 << 20;

pub(crate) struct Server {
    listener: TcpListener,
    /// As a `Host` header gives it.
    authority: String,
    secret: String,
    boot: Boot,
    file: Option<PathBuf>,
    threads: usize,
    recall: Recall,
    quick: Desks,
    searching: Desks,
    /// By the name that the page gave each search. A stop may arrive before its search does.
    stop_flags: Mutex<VecDeque<(String, Arc<AtomicBool>)>>,
    writing: Mutex<()>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The desks that are free, the one last used on top.
struct Desks(Mutex<Vec<Desk>>);

impl Desks {
    fn new() -> Self {
        Self(Mutex::new((0..MOST_AT_ONCE).map(|_| Desk::default()).collect()))
    }

    fn answer(&self, message: &Json, host: &Host) -> Answer {
        let free = locked(&self.0).pop();
        let mut desk = free.ok_or_else(|| Refusal("The server has too much to do. Try again soon.".to_owned()))?;
        let answer = catch_unwind(AssertUnwindSafe(|| messages::answer(message, &mut desk, host)));
        locked(&self.0).push(if answer.is_ok() { desk } else { Desk::default() });
        answer.unwrap_or_else(|_| Err(Refusal("tittat has failed at this. Its terminal says more.".to_owned())))
    }
}

impl Server {
    /// Port 0 is any that is free.
    pub(crate) fn bind(
        port: Option<u16>,
        boot: Boot,
        file: Option<PathBuf>,
        threads: usize,
        recall: Recall,
    ) -> io::Result<Self> {
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind)?;
        let address = listener.local_addr()?.to_string();
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(|error| io::Error::other(error.to_string()))?;
        Ok(Self {
            listener,
            // Browsers leave out the port that HTTP has by default.
            authority: address.strip_suffix(":80").unwrap_or(&address).to_owned(),
            secret: format!("{:032x}", u128::from_le_bytes(secret)),
            boot,
            file,
            threads,
            recall,
            quick: Desks::new(),
            searching: Desks::new(),
            stop_flags: Mutex::default(),
            writing: Mutex::default(),
        })
    }

    pub(crate) fn address(&self) -> String {
        format!("http://{}/{}/", self.authority, self.secret)
    }

    /// Serves until the process ends.
    pub(crate) fn run(&self) {
        let open = &AtomicUsize::new(0);
        std::thread::scope(|scope| {
            for stream in self.listener.incoming().flatten().filter(|_| open.load(Relaxed) < MOST_CONNECTIONS) {
                open.fetch_add(1, Relaxed);
                let serve = move || {
                    let mut connection = Connection::new(stream);
                    if let Some(head) = connection.head() {
                        let response = head.and_then(|head| self.respond(&head, &mut connection));
                        connection.respond(response.unwrap_or_else(|refusal| refusal));
                    }
                    open.fetch_sub(1, Relaxed);
                };
                if std::thread::Builder::new().stack_size(STACK).spawn_scoped(scope, serve).is_err() {
                    open.fetch_sub(1, Relaxed);
                }
            }
        });
    }

    fn respond(&self, head: &Head, connection: &mut Connection) -> Result<Response, Response> {
        let (secret, rest) = head.path.strip_prefix('/').and_then(|path| path.split_once('/')).unwrap_or_default();
        // Going to an address names no origin. Comparing digests takes a time that tells nothing of the secret.
        let origins = head.all("Origin");
        let is_own_origin =
            origins == [format!("http://{}", self.authority)] || origins.is_empty() && head.method == "GET";
        if head.all("Host") != [&self.authority] || !is_own_origin || digest(secret) != digest(&self.secret) {
            return Err(Response::refusal("403 Forbidden", "Open the whole address that `tittat web` printed."));
        }
        match (&*head.method, rest) {
            ("GET", "") => {
                let page = document(&self.boot);
                Ok(Response { policy: page.policy, ..Response::new("200 OK", "text/html", page.html) })
            }
            ("POST", "ask") => {
                let answer = messages::read(&connection.body(head)?).and_then(|message| self.answer(&message));
                Ok(Response::new("200 OK", "application/json", messages::reply(answer)))
            }
            _ => Err(Response::refusal("404 Not Found", "There is nothing at this address.")),
        }
    }

    fn answer(&self, message: &Json) -> Answer {
        let (field, file) = (|name: &str| message[name].as_str(), self.file.as_deref());
        let stop = field("search").map(|search| self.stop_flag(search)).unwrap_or_default();
        match field("ask") {
            Some("ping") => Ok(Json::Null),
            Some("stop") => Ok(stop.swap(true, Relaxed).into()),
            Some("read") => Ok(file.map_or(Json::Null, file::read)),
            Some("write") => {
                let _one_at_a_time = locked(&self.writing);
                let file = file.ok_or_else(|| Refusal("The server was given no file to save to.".to_owned()))?;
                file::write(file, field("text").unwrap_or_default(), field("over").unwrap_or_default())
            }
            _ => {
                let budget = Budget { threads: self.threads, memory_bytes: SEARCH_MEMORY, stop, ..Budget::default() };
                let desks = if field("search").is_some() { &self.searching } else { &self.quick };
                desks.answer(message, &Host { file, budget, recall: self.recall, so_far: &drop })
            }
        }
    }

    fn stop_flag(&self, search: &str) -> Arc<AtomicBool> {
        let (name, mut flags) = (digest(search), locked(&self.stop_flags));
        let flag = flags.iter().find(|(known, _)| *known == name).map(|(_, flag)| Arc::clone(flag)).unwrap_or_default();
        flags.truncate(STOP_FLAGS_KEPT);
        flags.push_front((name, Arc::clone(&flag)));
        flag
    }
}
