package kafka

import "time"

const (
	// checkEvery is how soon new partitions are noticed. A fetch tells of everything else.
	checkEvery   = 5 * time.Second
	firstRetry   = 250 * time.Millisecond
	slowestRetry = 2 * time.Second
)

type listener struct{ wake chan<- struct{} }

// A follower keeps a topic with the watcher for as long as someone listens.
type follower struct{ trouble chan struct{} }

// alert has a follower, if there is one, look at the topic again.
func (f *follower) alert() {
	if f != nil {
		nudge(f.trouble)
	}
}

// Notify implements [topic.Topic].
func (t *Topic) Notify(wake chan<- struct{}) (stop func()) {
	l := &listener{wake}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.listeners == nil {
		t.listeners = map[*listener]struct{}{}
	}
	t.listeners[l] = struct{}{}
	if t.follower == nil {
		f := &follower{trouble: make(chan struct{}, 1)}
		t.follower = f
		t.log.start(func() { t.follow(f) })
	}
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		delete(t.listeners, l)
	}
}

// wake needs t.mu.
func (t *Topic) wake() {
	for l := range t.listeners {
		nudge(l.wake)
	}
}

func nudge(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// observe takes in a partition's end, from whichever request brought it.
func (t *Topic) observe(partition int, end int64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if state := &t.states[partition]; end > state.stable {
		state.stable = end
		t.wake()
	}
}

func (t *Topic) followed() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.follower != nil
}

// follow finds the ends and the leaders, leaves the waiting to the watcher, and starts over when that has trouble.
func (t *Topic) follow(f *follower) {
	for retry := firstRetry; t.stillWanted(); {
		if _, err := t.Describe(t.log.open); err != nil {
			t.lose()
		} else {
			t.regain()
		}
		select {
		case <-f.trouble:
			pause(t.log.open, retry)
			retry = min(2*retry, slowestRetry)
		case <-time.After(checkEvery):
			retry = firstRetry
		case <-t.ended:
		case <-t.log.open.Done():
		}
	}
}

// stillWanted ends the following if it is not.
func (t *Topic) stillWanted() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.listeners) > 0 && t.alive() == nil {
		return true
	}
	t.follower, t.current, t.lost = nil, false, false
	t.wake()
	return false
}

// lose sends reads to the cluster, where the listeners will learn what is wrong.
func (t *Topic) lose() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.current, t.lost = false, true
	t.wake()
	t.follower.alert()
}

func (t *Topic) regain() {
	t.mu.Lock()
	regained := !t.current
	if t.lost {
		t.wake()
	}
	t.current, t.lost = true, false
	t.mu.Unlock()
	t.log.watcher.watch(t, regained)
}

// endsOn adds the ends of the partitions that a broker leads, and reports whether the topic is still to be watched.
func (t *Topic) endsOn(broker int32, ends map[partitionKey]int64) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	for p, state := range t.states {
		if t.current && state.leader == broker {
			ends[partitionKey{t, p}] = state.stable
		}
	}
	return t.current
}

func (t *Topic) leaders() map[int32]bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	leaders := map[int32]bool{}
	for _, state := range t.states {
		leaders[state.leader] = true
	}
	return leaders
}

// forgetOffsets is for a partition that is shorter than it was, as after an unclean election.
func (t *Topic) forgetOffsets(partition int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.states[partition] = partitionState{leader: t.states[partition].leader}
}
