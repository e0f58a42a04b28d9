#pragma once

// Where in a score each played note belongs. Following asks after each note; a review asks at the end, when later notes
// have settled what earlier ones left open.

#include <optional>
#include <vector>

#include "following/practice_score.h"

namespace earscore {

/// What one played note is taken for.
struct Placing {
    enum class Role : std::uint8_t {
        written,  ///< a note of the moment
        other,    ///< a slip, a stroke of an ornament, or a late note of an earlier moment
        astray,   ///< no part of the piece; the moment is where the player left it
    };

    int moment = 0;
    std::int16_t hands = 0;  ///< index into the score's
    Role role = Role::astray;
    bool jumped = false;
};

/// The player's tempo, against the marked one.
class Pace {
public:
    /// Played seconds for each marked one.
    double slowing() const { return played_ / marked_; }
    bool is_known() const { return steps_ > 0; }
    void learn(Seconds played, Seconds marked);

private:
    Seconds played_ = 0.01;
    Seconds marked_ = 0.01;
    int steps_ = 0;
};

class Tracker {
public:
    /// One account of the take so far.
    struct Account {
        double cost = 0;  ///< nats
        Placing last;
        int trail = -1;       ///< the placings before the last
        Seconds arrived = 0;  ///< at its moment
        Pace pace;
        PitchSet struck;  ///< of its moment
        PitchSet owed;    ///< notes that it has just passed by, and that may yet come
        Seconds owed_since = 0;
    };

    /// How far a player may jump, once they have begun.
    enum class Jumps { anywhere, a_few_bars };

    /// The score must outlive this.
    explicit Tracker(const PracticeScore& score, Jumps jumps = Jumps::anywhere);

    /// Takes the next note, by its onset, pitch and confidence.
    void push(const Note& note);

    const Account& best() const { return beam_.front(); }
    /// The best account's placing of each note so far.
    std::vector<Placing> placings() const;
    /// Whether the hands have nothing to strike at a moment.
    bool is_silent(int moment, int hands) const { return chords_[chord_index(moment, hands)].needed.none(); }

private:
    /// A moment that can be reached without a jump.
    struct Step {
        int to = 0;
        Seconds seconds = 0;
        double cost = 0;
        PitchSet passed;
    };
    /// What a moment is to some hands.
    struct Chord {
        PitchSet allowed, needed;
        std::optional<std::vector<Step>> steps;
    };
    struct Trail {
        Placing placing;
        int before = -1;
    };

    std::size_t chord_index(int moment, int hands) const { return hands * score_.moments.size() + moment; }
    const std::vector<Step>& steps_from(int moment, int hands);
    void stay(const Account& account, const Note& note);
    void move_on(const Account& account, const Note& note);
    void jump(const Account& account, const Note& note);
    void stray(const Account& account, const Note& note);
    void offer(const Account& account, bool has_moved);
    void keep_the_best();
    void forget_dead_trails();

    const PracticeScore& score_;
    Jumps jumps_;
    std::vector<Chord> chords_;
    std::vector<std::vector<int>> moments_with_;  // by pitch
    std::vector<Account> beam_, offers_;
    std::vector<int> slots_;  // the offer that holds each state, or -1
    std::vector<std::size_t> slots_taken_;
    double best_offer_ = 0;
    Seconds last_onset_ = 0;
    std::vector<Trail> trails_;
    std::size_t live_trails_ = 0;
};

}  // namespace earscore
