//! Splitting and arranging panes.

use herdr_sdk::v1::{self as pb, Direction, SplitDirection};

use crate::calls::Effect;
use crate::context::Context;
use crate::fleet::Place;

pub struct OnPane {
    pub server: usize,
    pub pane_id: String,
}

impl OnPane {
    pub fn split(self, cx: &mut Context, direction: SplitDirection) {
        let (target_pane_id, direction) = (Some(self.pane_id), direction.into());
        cx.act(self.server, |client| async move {
            let request =
                pb::SplitPaneRequest { target_pane_id, direction, focus: true, ..Default::default() };
            Ok(Effect::on_pane(self.server, client.panes().split_pane(request).await?.into_inner().pane))
        });
    }

    pub fn zoom(self, cx: &mut Context) {
        cx.act(self.server, |client| async move {
            let request = pb::ZoomPaneRequest { pane_id: Some(self.pane_id.clone()), ..Default::default() };
            client.panes().zoom_pane(request).await?;
            Ok(Effect::Focus(Place::pane(self.server, &self.pane_id)))
        });
    }

    pub fn even_out(self, cx: &mut Context) {
        cx.act(self.server, |client| async move {
            client
                .tabs()
                .even_layout(pb::EvenLayoutRequest { tab_id: None, pane_id: Some(self.pane_id) })
                .await?;
            Ok(Effect::Unchanged)
        });
    }

    pub fn focus_neighbour(self, cx: &mut Context, direction: Direction) {
        let request = pb::FocusNeighborRequest { pane_id: Some(self.pane_id), direction: direction.into() };
        cx.act(self.server, |client| async move {
            let change = client.panes().focus_neighbor(request).await?.into_inner().focus.unwrap_or_default();
            Ok(Effect::Focus(Place::pane(self.server, &change.focused_pane_id)))
        });
    }

    pub fn swap(self, cx: &mut Context, direction: Direction) {
        let request = pb::SwapPanesRequest {
            pane_id: Some(self.pane_id),
            direction: direction.into(),
            ..Default::default()
        };
        cx.act(self.server, |client| async move {
            Ok(client.panes().swap_panes(request).await.map(|_| Effect::Unchanged)?)
        });
    }

    pub fn resize(self, cx: &mut Context, direction: Direction) {
        let request =
            pb::ResizePaneRequest { pane_id: Some(self.pane_id), direction: direction.into(), amount: None };
        cx.act(self.server, |client| async move {
            Ok(client.panes().resize_pane(request).await.map(|_| Effect::Unchanged)?)
        });
    }
}
