//! A reply as each API spells it.

use serde_json::{Value, json};

use super::script::Content;

#[derive(Clone, Copy)]
pub enum Format {
    Anthropic,
    Responses,
    Chat,
    Gemini,
}

impl Format {
    pub fn of_path(path: &str) -> Option<Self> {
        match path.split('?').next()? {
            "/v1/messages" => Some(Self::Anthropic),
            "/v1/responses" => Some(Self::Responses),
            "/v1/chat/completions" => Some(Self::Chat),
            path => path.ends_with("enerateContent").then_some(Self::Gemini),
        }
    }

    /// The server-sent events of a streamed reply.
    pub fn events(self, content: &Content) -> Vec<String> {
        let named = |event: Value| {
            format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap_or_default())
        };
        let unnamed = |event: Value| format!("data: {event}\n\n");
        match self {
            Self::Anthropic => anthropic(content).into_iter().map(named).collect(),
            Self::Responses => responses(content).into_iter().map(named).collect(),
            Self::Chat => chat(content).into_iter().map(unnamed).chain(["data: [DONE]\n\n".into()]).collect(),
            Self::Gemini => gemini(content).into_iter().map(unnamed).collect(),
        }
    }

    /// The body of a reply that is not streamed.
    pub fn whole(self, text: &str) -> Value {
        match self {
            Self::Anthropic => anthropic_message(json!([{"type": "text", "text": text}]), json!("end_turn")),
            Self::Responses => {
                json!({"id": id("resp"), "status": "completed", "output": [response_message(text)]})
            }
            Self::Chat => chat_choice(
                &id("chat"),
                "message",
                json!({"role": "assistant", "content": text}),
                json!("stop"),
            ),
            Self::Gemini => gemini_candidate(json!({"text": text}), true),
        }
    }
}

/// An error body with the fields that each of the four APIs' clients look for.
pub fn error(status: u16) -> Value {
    let message = "The mock model refuses this request.";
    json!({"type": "error", "error": {"type": "invalid_request_error", "code": status, "message": message}})
}

fn id(prefix: &str) -> String {
    format!("{prefix}_{:016x}", fastrand::u64(..))
}

fn words(content: &Content) -> impl Iterator<Item = &str> {
    if let Content::Text(text) = content { text.as_str() } else { "" }.split_inclusive(' ')
}

fn anthropic_message(content: Value, stop_reason: Value) -> Value {
    json!({
        "id": id("msg"), "type": "message", "role": "assistant", "model": "mock-model", "content": content,
        "stop_reason": stop_reason, "usage": {"input_tokens": 10, "output_tokens": 1},
    })
}

fn anthropic(content: &Content) -> Vec<Value> {
    let (block, deltas, stop_reason) = match content {
        Content::Call { tool, arguments } => (
            json!({"type": "tool_use", "id": id("toolu"), "name": tool, "input": {}}),
            vec![json!({"type": "input_json_delta", "partial_json": arguments.to_string()})],
            "tool_use",
        ),
        _ => (
            json!({"type": "text", "text": ""}),
            words(content).map(|word| json!({"type": "text_delta", "text": word})).collect(),
            "end_turn",
        ),
    };
    let mut events = vec![
        json!({"type": "message_start", "message": anthropic_message(json!([]), Value::Null)}),
        json!({"type": "content_block_start", "index": 0, "content_block": block}),
    ];
    events.extend(
        deltas.iter().map(|delta| json!({"type": "content_block_delta", "index": 0, "delta": delta})),
    );
    events.extend([
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": {"output_tokens": 10}}),
        json!({"type": "message_stop"}),
    ]);
    events
}

fn response_message(text: &str) -> Value {
    json!({"type": "message", "id": id("msg"), "role": "assistant", "content": [{"type": "output_text", "text": text}]})
}

fn responses(content: &Content) -> Vec<Value> {
    let item = match content {
        Content::Call { tool, arguments } => {
            json!({"type": "function_call", "call_id": id("call"), "name": tool, "arguments": arguments.to_string()})
        }
        _ => response_message(&words(content).collect::<String>()),
    };
    let mut begun = item.clone();
    if let Some(content) = begun.get_mut("content") {
        *content = json!([]);
    }
    let response = id("resp");
    let usage = json!({"input_tokens": 10, "output_tokens": 10, "total_tokens": 20});
    let mut events = vec![
        json!({"type": "response.created", "response": {"id": response}}),
        json!({"type": "response.output_item.added", "output_index": 0, "item": begun}),
    ];
    events.extend(words(content).map(|word| json!({"type": "response.output_text.delta", "delta": word})));
    events.extend([
        json!({"type": "response.output_item.done", "output_index": 0, "item": item}),
        json!({"type": "response.completed", "response": {"id": response, "usage": usage}}),
    ]);
    events
}

fn chat_choice(id: &str, key: &str, message: Value, finish_reason: Value) -> Value {
    let usage = json!({"prompt_tokens": 10, "completion_tokens": 10, "total_tokens": 20});
    json!({
        "id": id, "object": "chat.completion.chunk", "created": 1, "model": "mock-model",
        "usage": finish_reason.is_string().then_some(usage),
        "choices": [{"index": 0, key: message, "finish_reason": finish_reason}],
    })
}

fn chat(content: &Content) -> Vec<Value> {
    let completion = id("chat");
    let chunk = |delta, finish_reason| chat_choice(&completion, "delta", delta, finish_reason);
    let mut events = vec![chunk(json!({"role": "assistant", "content": ""}), Value::Null)];
    events.extend(words(content).map(|word| chunk(json!({"content": word}), Value::Null)));
    let mut finish_reason = "stop";
    if let Content::Call { tool, arguments } = content {
        let function = json!({"name": tool, "arguments": arguments.to_string()});
        let call = json!({"index": 0, "id": id("call"), "type": "function", "function": function});
        events.push(chunk(json!({"tool_calls": [call]}), Value::Null));
        finish_reason = "tool_calls";
    }
    events.push(chunk(json!({}), json!(finish_reason)));
    events
}

fn gemini_candidate(part: Value, last: bool) -> Value {
    let mut candidate = json!({"index": 0, "content": {"role": "model", "parts": [part]}});
    if last {
        candidate["finishReason"] = json!("STOP");
    }
    let usage = json!({"promptTokenCount": 10, "candidatesTokenCount": 10, "totalTokenCount": 20});
    json!({"candidates": [candidate], "usageMetadata": usage})
}

fn gemini(content: &Content) -> Vec<Value> {
    let mut parts: Vec<Value> = words(content).map(|word| json!({"text": word})).collect();
    if let Content::Call { tool, arguments } = content {
        parts.push(json!({"functionCall": {"name": tool, "args": arguments}}));
    }
    let count = parts.len();
    parts.into_iter().enumerate().map(|(at, part)| gemini_candidate(part, at + 1 == count)).collect()
}
