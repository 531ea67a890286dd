// A WebSocket and WebRTC connections, for `src/transport/web.rs`. The signals and the channels are
// laid out as matchbox has them, so that a page can play with a native game.

/** What is kept of one socket while the game does not step. */
const MOST_WAITING = { packets: 1 << 14, bytes: 20 << 20 };

/** For how many milliseconds a closed connection goes on sending its last words. */
const LINGER = 2000;

/**
 * @typedef {{kind: string, number: number, text?: string, bytes?: Uint8Array}} News
 * @typedef {{Offer?: string, Answer?: string, IceCandidate?: string}} Signal
 */

class Connection {
  /**
   * @param {RTCConfiguration} configuration
   * @param {(news: Omit<News, "number">) => void} hear
   */
  constructor(configuration, hear) {
    this.hear = hear;
    this.peer = new RTCPeerConnection(configuration);
    /** Each part of the handshake waits for the one before. */
    this.work = Promise.resolve();
    /** @type {[number, Uint8Array<ArrayBuffer>][]} */
    this.unsent = [];
    this.waiting = { packets: 0, bytes: 0 };
    this.channels = [
      this.channel("datagram", { id: 0, ordered: false, maxRetransmits: 0 }),
      this.channel("reliable", { id: 1 }),
    ];
    this.peer.onicecandidate = ({ candidate }) => {
      if (candidate?.candidate) this.queue(async () => this.tell({ IceCandidate: JSON.stringify(candidate) }));
    };
    this.peer.onconnectionstatechange = () => {
      if (this.peer.connectionState === "failed") hear({ kind: "closed" });
    };
  }

  /**
   * @param {string} kind
   * @param {RTCDataChannelInit} options
   */
  channel(kind, options) {
    const channel = this.peer.createDataChannel(kind, { negotiated: true, ...options });
    channel.binaryType = "arraybuffer";
    channel.onopen = () => {
      if (!this.isOpen()) return;
      this.hear({ kind: "opened" });
      for (const [index, packet] of this.unsent.splice(0)) this.send(index, packet);
    };
    channel.onclose = () => this.hear({ kind: "closed" });
    channel.onmessage = ({ data }) => {
      const bytes = new Uint8Array(data instanceof ArrayBuffer ? data : new ArrayBuffer(0));
      this.waiting.bytes += bytes.length;
      if (++this.waiting.packets > MOST_WAITING.packets || this.waiting.bytes > MOST_WAITING.bytes) return this.fail();
      this.hear({ kind, bytes });
    };
    return channel;
  }

  isOpen() {
    return this.channels.every((channel) => channel.readyState === "open");
  }

  fail() {
    this.peer.close();
    this.hear({ kind: "closed" });
  }

  /** @param {() => Promise<unknown>} part */
  queue(part) {
    this.work = this.work.then(part).then(() => {}, () => this.fail());
  }

  /** @param {Signal} signal */
  tell(signal) {
    this.hear({ kind: "signal", text: JSON.stringify(signal) });
  }

  /** @param {"Offer" | "Answer"} kind */
  async describe(kind) {
    await this.peer.setLocalDescription();
    this.tell({ [kind]: this.peer.localDescription?.sdp });
  }

  /** @param {string} text */
  async signal(text) {
    /** @type {Signal} */
    const { Offer, Answer, IceCandidate } = JSON.parse(text);
    if (IceCandidate !== undefined) {
      // Another candidate may do.
      return this.peer.addIceCandidate(JSON.parse(IceCandidate)).catch(() => {});
    }
    await this.peer.setRemoteDescription({ type: Offer ? "offer" : "answer", sdp: Offer ?? Answer });
    if (Offer) await this.describe("Answer");
  }

  /**
   * @param {number} index
   * @param {Uint8Array<ArrayBuffer>} packet
   */
  send(index, packet) {
    if (this.channels.some((channel) => channel.readyState === "connecting")) return void this.unsent.push([index, packet]);
    try {
      this.channels[index].send(packet);
    } catch {
      this.fail();
    }
  }
}

export class Sockets {
  /**
   * @param {string[]} urls
   * @param {string} username
   * @param {string} credential
   */
  constructor(urls, username, credential) {
    this.configuration = { iceServers: urls.length > 0 ? [{ urls, username, credential }] : [] };
    /** @type {WebSocket | undefined} */
    this.server = undefined;
    /** @type {string[]} */
    this.untold = [];
    /** @type {Map<number, Connection>} */
    this.connections = new Map();
    /** @type {News[]} */
    this.news = [];
  }

  hangUp() {
    if (this.server) this.server.onopen = this.server.onmessage = this.server.onclose = null;
    this.server?.close();
    this.untold = [];
  }

  /** @param {string} url */
  call(url) {
    this.hangUp();
    const closed = (/** @type {string} */ text) => this.news.push({ kind: "serverClosed", number: 0, text });
    try {
      this.server = new WebSocket(url);
    } catch (error) {
      return void closed(String(error));
    }
    this.server.onopen = () => this.untold.splice(0).forEach((text) => this.tell(text));
    this.server.onmessage = ({ data }) => this.news.push({ kind: "server", number: 0, text: String(data) });
    this.server.onclose = () => closed("the connection failed");
  }

  /** @param {string} text */
  tell(text) {
    if (this.server?.readyState === WebSocket.CONNECTING) this.untold.push(text);
    else if (this.server?.readyState === WebSocket.OPEN) this.server.send(text);
  }

  /**
   * @param {number} number
   * @param {boolean} offers
   */
  connect(number, offers) {
    const hear = (/** @type {Omit<News, "number">} */ news) => this.connections.has(number) && this.news.push({ number, ...news });
    try {
      const connection = new Connection(this.configuration, hear);
      this.connections.set(number, connection);
      if (offers) connection.queue(() => connection.describe("Offer"));
    } catch {
      this.news.push({ kind: "closed", number });
    }
  }

  /**
   * @param {number} number
   * @param {string} text
   */
  signal(number, text) {
    const connection = this.connections.get(number);
    connection?.queue(() => connection.signal(text));
  }

  /**
   * @param {number} number
   * @param {number} index
   * @param {Uint8Array} packet A view of the game's memory.
   */
  send(number, index, packet) {
    this.connections.get(number)?.send(index, packet.slice());
  }

  /** @param {number} number */
  close(number) {
    const connection = this.connections.get(number);
    this.connections.delete(number);
    setTimeout(() => connection?.peer.close(), LINGER);
  }

  closeAll() {
    this.hangUp();
    for (const number of [...this.connections.keys()]) this.close(number);
  }

  next() {
    const news = this.news.shift();
    const connection = news && this.connections.get(news.number);
    if (connection) connection.waiting = { packets: 0, bytes: 0 };
    return news;
  }
}
