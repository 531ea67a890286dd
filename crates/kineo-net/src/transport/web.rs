//! The browser's WebSocket and WebRTC connections. `web/sockets.js` has the other side.
//!
//! matchbox has the same for the web, but panics on a garbled offer, which in a page ends the game.

use kineo_core::game::launch::Relay;
use wasm_bindgen::prelude::wasm_bindgen;

use super::Channel;
use super::mesh::Heard;

#[wasm_bindgen(module = "/web/sockets.js")]
extern "C" {
    #[wasm_bindgen(js_name = Sockets)]
    type Page;
    #[wasm_bindgen(constructor, js_class = Sockets)]
    fn new(urls: Vec<String>, username: &str, password: &str) -> Page;
    #[wasm_bindgen(method)]
    fn call(this: &Page, url: &str);
    #[wasm_bindgen(method)]
    fn tell(this: &Page, text: &str);
    #[wasm_bindgen(method)]
    fn connect(this: &Page, number: u32, offers: bool);
    #[wasm_bindgen(method)]
    fn signal(this: &Page, number: u32, data: &str);
    #[wasm_bindgen(method)]
    fn send(this: &Page, number: u32, channel: u8, packet: &[u8]);
    #[wasm_bindgen(method)]
    fn close(this: &Page, number: u32);
    #[wasm_bindgen(method, js_name = closeAll)]
    fn close_all(this: &Page);
    #[wasm_bindgen(method)]
    fn next(this: &Page) -> Option<News>;

    type News;
    #[wasm_bindgen(method, getter)]
    fn kind(this: &News) -> String;
    #[wasm_bindgen(method, getter)]
    fn number(this: &News) -> u32;
    #[wasm_bindgen(method, getter)]
    fn text(this: &News) -> String;
    #[wasm_bindgen(method, getter)]
    fn bytes(this: &News) -> Vec<u8>;
}

pub struct Sockets(Page);

impl Sockets {
    pub fn new(Relay { urls, username, password }: &Relay) -> Sockets {
        Sockets(Page::new(urls.clone(), username, password))
    }

    pub fn call(&mut self, url: &str) {
        self.0.call(url);
    }

    pub fn tell(&mut self, text: String) {
        self.0.tell(&text);
    }

    pub fn connect(&mut self, number: u32, offers: bool) {
        self.0.connect(number, offers);
    }

    pub fn signal(&mut self, number: u32, data: String) {
        self.0.signal(number, &data);
    }

    pub fn send(&mut self, number: u32, channel: Channel, packet: &[u8]) {
        self.0.send(number, channel as u8, packet);
    }

    pub fn close(&mut self, number: u32) {
        self.0.close(number);
    }

    pub fn poll(&mut self) -> Vec<Heard> {
        let heard = std::iter::from_fn(|| self.0.next()).map(|news| match news.kind().as_str() {
            "server" => Heard::Server(news.text()),
            "serverClosed" => Heard::ServerClosed(news.text()),
            "signal" => Heard::Signal(news.number(), news.text()),
            "opened" => Heard::Opened(news.number()),
            "datagram" => Heard::Packet(news.number(), Channel::Datagrams, news.bytes()),
            "reliable" => Heard::Packet(news.number(), Channel::Reliable, news.bytes()),
            _ => Heard::Closed(news.number()),
        });
        heard.collect()
    }
}

impl Drop for Sockets {
    fn drop(&mut self) {
        self.0.close_all();
    }
}
